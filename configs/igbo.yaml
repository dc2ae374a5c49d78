# English to Igbo news, from Masakhane's MAFAND-MT (CC BY-NC 4.0).
output: runs/igbo
data:
  source_language: en
  target_language: ibo
  train: mafand:train
  dev: mafand:dev
  test: mafand:test
training:
  max_steps: 6000
