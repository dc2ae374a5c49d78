output: run
data:
  source_language: en
  target_language: de
  train: text/pairs.tsv
  dictionary: text/words.tsv
  monolingual: {source: text/only.en, target: text/only.de}
tokenizer: {vocab_size: 380}
model:
  embedding_size: 16
  hidden_size: 16
  attention_size: 8
  dropout: 0
  embedding_dropout: 0
  word_dropout: 0
training:
  max_steps: 400
  batch_tokens: 300
  learning_rate: 0.02
  replicas: 1
  validate_every: 105
