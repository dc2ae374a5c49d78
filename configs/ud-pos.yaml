# Tags English words with their universal part of speech. It learns from the treebank's small dev
# file, and carves its own dev set from that.
task: tag
output: runs/ud-pos
data:
  train: ud-ewt:dev
  test: ud-ewt:test
