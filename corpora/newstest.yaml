title: English and French news from WMT's test sets
terms: research use
citation: WMT's organisers and translators, as OPUS-MT-testsets holds them
languages: [eng, fra]
splits: [newstest2013, newstest2014]
address: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/
file: "{split}.{language}"
other_endings: {.eng: .en, .fra: .fr}
sha256:
  newstest2013.eng: ace268a1d9724ca76f6d8e5c720ffdc08f01bdce45630ed8b269dc7918e1c16e
  newstest2013.fra: 909b63be5df3eb8c13e1d5967bf3f0adfdb9f6ed5e638c5bffff563ee2ff7f41
  newstest2014.eng: 9a12cb6e8efb3509ebede627e4a9c83ee64935509d561ff70f4b7bd5f93f6096
  newstest2014.fra: 2bd07dc204f965bf88e90adb6223a8cb850f9bf9840df6af1f4945195936656e
