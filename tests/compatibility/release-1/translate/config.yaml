task: translate
output: translate
seed: 1
data:
  source_language: en
  target_language: de
  train:
  - path: text/pairs.tsv
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 1.0
  - path: text/short.tsv
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 4.0
  - path: text/long.tsv
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 3.0
  - path: text/rare.tsv
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 1.0
  dev:
  - path: text/pairs-test.tsv
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 1.0
  test:
  - path: text/pairs-test.tsv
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
  type: bpe
  vocab_size: 400
  joint: true
  path: null
  source_path: null
  target_path: null
model:
  cell: gru
  embedding_size: 16
  hidden_size: 16
  encoder_layers: 1
  decoder_layers: 1
  bidirectional: true
  initial_state: zero
  attention: additive
  attention_size: 8
  lexical_shortcut: true
  shortlist: true
  layer_norm: true
  tie_embeddings: true
  dropout: 0.02
  embedding_dropout: 0.02
  word_dropout: 0.0
training:
  init_from: null
  max_minutes: null
  max_steps: 600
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
  weight_decay: 0.01
  clip_norm: 1.0
  label_smoothing: 0.01
  teacher_forcing: 1.0
  validate_every: 600
  patience: 3
  checkpoint_seconds: 60.0
