task: tag
output: tag
data:
  train: text/tags.conll
  dev: text/tags-test.conll
  test: text/tags-test.conll
tokenizer: {vocab_size: 310}
model:
  cell: lstm
  initial_state: learned
  layer_norm: false
  embedding_size: 8
  hidden_size: 8
  dropout: 0.02
  embedding_dropout: 0
  word_dropout: 0
training: {max_steps: 300, learning_rate: 0.02, replicas: 1}
