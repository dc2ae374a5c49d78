# Sorts questions into TREC's six coarse classes. The dev set is carved from the training text.
task: classify
output: runs/trec
data:
  train: trec:train
  test: trec:test
training:
  max_steps: 1500
  validate_every: 1500  # 269 dev questions are too few to pick a better model than the last.
