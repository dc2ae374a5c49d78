title: Spanish with Wixarika and Bribri from AmericasNLP 2021
terms: no licence is stated
citation: AmericasNLP 2021's organisers and translators; Mager et al. 2018; Feldman and Coto-Solano 2020
languages: [es, hch, bzd]
splits: [train, dev, test]
address: https://raw.githubusercontent.com/AmericasNLP/americasnlp2021/d3f519c6b38299d8149311e65a369047350e6849/
remote_folders: {"test.*": test_data/, "*": data/}
folders: {hch: wixarika-spanish/, bzd: bribri-spanish/}
file: "{split}.{language}"
sha256:
  bribri-spanish/dev.bzd: 14b36cbe80e4ef61a8939496675c08cc7ae22c73392fea765cf4bbe4f6de9b14
  bribri-spanish/dev.es: 4a93dac5d011718aae4b8dd5c17db8b1f17366d829a7d9590ca9ac953794b378
  bribri-spanish/train.bzd: 22f1a52e3300d1565d455e6fd8c2f0a381709009123695117b16946cfbe7e783
  bribri-spanish/train.es: 65210214c8bfca708e1d037491b6fd9b4babbf0df54752ba47e4aaac9f2908c5
  test.bzd: 92c5124ecbe68be653e51aa91c5375c9baa1ea4e026a37396e07b87cbe6fdea2
  test.es: a30e58fe429dcaeaf17699e38e2e23ffc13722ae530c4c724f9855d26c73aa8f
  test.hch: d03556a5cc49db184a619e4ae1e53e85360c0323fe0bc9310913bc5cd991b430
  wixarika-spanish/dev.es: bfdf73ecc6893f53c183a88a704e8d6652a98d2c57c57f739c0015a0815d3931
  wixarika-spanish/dev.hch: 3fcb208d682c0d8aefd590ff53c8fd72f4de3aee6917003fc829ad6aaf8b749c
  wixarika-spanish/train.es: ae9912c61984e6cd6552e15d68b47adcec4c3643c47ed74afd6c50a4135136a6
  wixarika-spanish/train.hch: f5cd835f25e11bb9f23a628c2b40e739cd36395d34054c16bf2c76b42585dc03
