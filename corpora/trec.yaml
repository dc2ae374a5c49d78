title: questions from TREC, in six coarse classes
terms: none are stated with the files
citation: Li and Roth 2002
task: classify
languages: [en]
splits: [train, test]
address: https://raw.githubusercontent.com/harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw/
file: "TREC.{split}"
encoding: latin-1
sha256:
  TREC.train: 9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3
  TREC.test: 033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e
