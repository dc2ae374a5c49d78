title: Cherokee and English from ChrEn
terms: research use
citation: Zhang, Frey and Bansal 2020, and the texts' authors and translators
languages: [chr, en]
splits: [train, dev, test]
monolingual: [chr, en20000]
address: https://raw.githubusercontent.com/ZhangShiyue/ChrEn/fc13eff4ace54f657459b8a4facdd811a44a8d9b/data/
remote_folders: {"*.*": parallel/, "*": monolingual/}
file: "{split}.{language}"
sha256:
  chr: 51d905935b529535923757e92fd51991f84073aaad76c9797ef9a9f213198370
  dev.chr: 7a3f7da75bfb8f06403fd9f4bf2fc378e2b6183c7c9a7eaadc6972df257728d8
  dev.en: dffafdee460b1c009026a49e2432db3739743f75e8730aa8b452b5b8a3526383
  en20000: 4de43cb0f602236d6f371d415bcd1346c73915bd095126c58d9a141b766f4169
  test.chr: 2587883d8d8f9e3bbc0eb3286af741ac7773fda40863a82c26ecac7123c2bfd7
  test.en: 74c34ac3da2383e0884de005d1950b0ed0c41f85fc4f0cf06ca6503aa0f3d5f0
  train.chr: 42a94da47dbfa2b67be85a5f813a43e2d3b6456d7d2bb94870e278d8e5ce8d70
  train.en: 797b1fb523135c61a2021aae7185ce0ba50752df084bff2e7597db6ce69664c7
