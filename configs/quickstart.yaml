# English to German in about a minute, with no download.
# The pairs are generated from a small grammar (corpora/toy.py), so they are not real text.
output: runs/quickstart
data:
  source_language: en
  target_language: de
  train: toy:train
  dev: toy:dev
  test: toy:test
model:
  embedding_size: 64
  hidden_size: 128
  attention_size: 64
  dropout: 0.1
training:
  max_steps: 400
  max_minutes: 1.5
