# Sorts questions into TREC's six coarse classes. The dev set is carved from the training text.
task: classify
output: runs/trec
data:
  train: trec:train
  test: trec:test
