title: English and Igbo news from MAFAND-MT
terms: CC BY-NC 4.0
citation: Masakhane (Adelani et al. 2022), from the corpus of Ezeani et al.
languages: [en, ibo]
splits: [train, dev, test]
address: https://raw.githubusercontent.com/masakhane-io/lafand-mt/d441f8b063d63e95eafb72e84317359e27abf95e/data/text_files/en-ibo/
file: "{split}.{language}"
sha256:
  dev.en: 99510f60b4d13d8e8cd0eb762a323ab641bc604d96f545b89ec5de02821e6548
  dev.ibo: 8f8e8abf461d8a4bd02dea14f4af4886b44f56ab316b2d170ee98b10ed18e912
  test.en: 456746a8a4e9edfa816735e7829b14d64d5cd645fce2046738c12a3462d69936
  test.ibo: d90aeb7e455a9045e1db61ccf929fd75a42a514ebbc569b0fc110ab214f94beb
  train.en: b032197b9f0b7b3c72bb07a4fa84d3b65bb86be1df65a3ed1d41fe01da93bedb
  train.ibo: 7aa7864de24bc9434d826c1b934f0347f036fc7345c4b745ea55a2e6fe4ae393
