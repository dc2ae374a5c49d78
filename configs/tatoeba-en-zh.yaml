# English to Chinese, from one zip of sentences by Tatoeba's contributors (CC BY 2.0 FR).
# Dev and test are carved from it, and every other setting is a default.
output: runs/tatoeba-en-zh
data:
  source_language: en
  target_language: zh
  train: tatoeba:cmn-eng
