# Writes plays, one character at a time. The last 10% of the text is the test set, and the dev set is
# carved from the end of the rest.
task: language_model
output: runs/shakespeare
data:
  train: tinyshakespeare:train
  test: tinyshakespeare:test
tokenizer:
  type: char
training:
  max_minutes: 9
