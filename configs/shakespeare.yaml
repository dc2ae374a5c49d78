# Writes plays, one character at a time. The last 10% of the text is the test set, and the dev set is
# carved from the start.
task: language_model
output: runs/shakespeare
data:
  train: tinyshakespeare:train
  test: tinyshakespeare:test
tokenizer:
  type: char
model:
  embedding_size: 96  # There are only 65 characters.
  hidden_size: 320
training:
  max_steps: 8000
  max_minutes: 9
