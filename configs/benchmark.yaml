# The model that tools/benchmark.py times beside Marian. Its shape stays fixed, whatever the
# defaults become, so that figures from different days can be compared.
output: runs/benchmark/seq2rnn
data:
  source_language: en
  target_language: de
  train: multi30k:train
  dev: multi30k:val
  test: multi30k:test_2016_flickr
tokenizer:
  type: unigram
  vocab_size: 4000
  joint: true
model:
  cell: gru
  embedding_size: 128
  hidden_size: 256
  encoder_layers: 1
  decoder_layers: 1
  bidirectional: true
  attention: additive
  attention_size: 128
  lexical_shortcut: false
  layer_norm: true
  tie_embeddings: true
training:
  max_steps: 1350
  batch_tokens: 900
  optimizer: adam  # As Marian has it.
