# English to French image captions. Multi30k is for non-commercial research and education.
output: runs/multi30k-en-fr
data:
  source_language: en
  target_language: fr
  train: multi30k:train
  dev: multi30k:val
  test: multi30k:test_2016_flickr
training:
  max_minutes: 20
