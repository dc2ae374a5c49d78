# English to Igbo news, from Masakhane's MAFAND-MT (CC BY-NC 4.0).
output: runs/igbo
data:
  source_language: en
  target_language: ibo
  train: mafand:train
  dev: mafand:dev
  test: mafand:test
model:  # A budget this long would get a width of 256, which takes half as long again.
  embedding_size: 192
  hidden_size: 192
training:
  max_steps: 12000
