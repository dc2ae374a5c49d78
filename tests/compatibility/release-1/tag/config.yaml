task: tag
output: tag
seed: 1
data:
  source_language: und
  target_language: und
  train:
  - path: text/tags.conll
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 1.0
  dev:
  - path: text/tags-test.conll
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 1.0
  test:
  - path: text/tags-test.conll
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 1.0
  max_characters: 1000
  max_length_ratio: 3.0
  copy_literals: true
tokenizer:
  type: unigram
  vocab_size: 310
  joint: true
  path: null
  source_path: null
  target_path: null
model:
  cell: lstm
  embedding_size: 8
  hidden_size: 8
  encoder_layers: 1
  decoder_layers: 1
  bidirectional: true
  initial_state: learned
  attention: additive
  attention_size: 128
  lexical_shortcut: true
  shortlist: true
  layer_norm: false
  tie_embeddings: true
  dropout: 0.02
  embedding_dropout: 0.0
  word_dropout: 0.0
training:
  init_from: null
  max_minutes: null
  max_steps: 300
  max_epochs: null
  batch_tokens: 900
  bptt_window: null
  replicas: 1
  accumulation: 1
  precision: float32
  xla: false
  optimizer: soap
  learning_rate: 0.02
  warmup_steps: 100
  decay_fraction: 0.8
  weight_decay: 0.17
  clip_norm: 1.0
  label_smoothing: 0.1
  teacher_forcing: 1.0
  validate_every: null
  patience: 3
  checkpoint_seconds: 60.0
