# Spanish to Wixarika, from AmericasNLP 2021. Dev and test are on other subjects than train.
# The task is judged by chrF, which a consensus of samples raises.
output: runs/wixarika
data:
  source_language: es
  target_language: hch
  train: americasnlp:train
  dev: americasnlp:dev
  test: americasnlp:test
search: {consensus: 24}
