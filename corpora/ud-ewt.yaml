title: web text with parts of speech, from the English Web Treebank
terms: CC BY-SA 4.0
citation: the annotators of Universal Dependencies
task: tag
languages: [en]
splits: [dev, test]
address: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/
file: "en_ewt-ud-{split}.conllu"
sha256:
  en_ewt-ud-dev.conllu: 531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6
  en_ewt-ud-test.conllu: e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd
