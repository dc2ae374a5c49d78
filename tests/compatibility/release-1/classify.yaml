task: classify
output: classify
data:
  train: text/classes.csv
  dev: text/classes-test.csv
  test: text/classes-test.csv
tokenizer: {vocab_size: 310}
model:
  cell: vanilla
  bidirectional: false
  embedding_size: 8
  hidden_size: 8
  dropout: 0.02
  embedding_dropout: 0
  word_dropout: 0
training: {max_steps: 300, learning_rate: 0.02, optimizer: adam, replicas: 1}
