task: translate
output: translate
data:
  source_language: en
  target_language: de
  train:
    - text/pairs.tsv
    - {path: text/short.tsv, weight: 4}
    - {path: text/long.tsv, weight: 3}
    - text/rare.tsv
  dev: text/pairs-test.tsv
  test: text/pairs-test.tsv
tokenizer: {type: bpe, vocab_size: 400}
model:
  embedding_size: 16
  hidden_size: 16
  attention_size: 8
  dropout: 0.02
  embedding_dropout: 0.02
  word_dropout: 0
training:
  max_steps: 600
  learning_rate: 0.02
  weight_decay: 0.01
  label_smoothing: 0.01
  replicas: 1
  validate_every: 600
