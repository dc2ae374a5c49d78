# English to German software messages, full of placeholders and tags. Dev and test are carved.
# The catalogues come out of their projects' Python packages, and the first run says how.
output: runs/catalogues
data:
  source_language: en
  target_language: de
  train: catalogues:train
