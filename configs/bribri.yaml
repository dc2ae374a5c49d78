# Spanish to Bribri, from AmericasNLP 2021. Dev and test are on other subjects than train.
# The task is judged by chrF, which a consensus of samples raises.
output: runs/bribri
data:
  source_language: es
  target_language: bzd
  train: americasnlp:train
  dev: americasnlp:dev
  test: americasnlp:test
search: {consensus: 24}
