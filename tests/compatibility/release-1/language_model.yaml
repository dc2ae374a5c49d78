task: language_model
output: language_model
data:
  train: text/lines.txt
  dev: text/lines-test.txt
  test: text/lines-test.txt
tokenizer: {type: char}
model:
  cell: lstm
  embedding_size: 8
  hidden_size: 16
  dropout: 0.02
  embedding_dropout: 0
  word_dropout: 0
training: {max_steps: 400, learning_rate: 0.02, batch_tokens: 400, bptt_window: 20, replicas: 1}
