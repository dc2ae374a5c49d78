# English to German image captions, for the best score of one model within two hours on two cores.
# Multi30k is for non-commercial research and education.
output: runs/multi30k-en-de-best
data:
  source_language: en
  target_language: de
  train: multi30k:train
  dev: multi30k:val
  test: multi30k:test_2016_flickr
training:
  max_steps: 12000
