task: translate
output: run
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
    source_language: null
    target_language: null
  dev: null
  test: null
  dictionary:
  - path: text/words.tsv
    source: null
    target: null
    columns: null
    header: null
    encoding: null
    weight: 1.0
    source_language: null
    target_language: null
  monolingual:
    source:
    - path: text/only.en
      source: null
      target: null
      columns: null
      header: null
      encoding: null
      weight: 1.0
      source_language: null
      target_language: null
    target:
    - path: text/only.de
      source: null
      target: null
      columns: null
      header: null
      encoding: null
      weight: 1.0
      source_language: null
      target_language: null
  both_directions: false
  max_characters: 1000
  max_length_ratio: 3.0
  copy_literals: true
tokenizer:
  type: unigram
  vocab_size: 380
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
  dropout: 0.0
  embedding_dropout: 0.0
  word_dropout: 0.0
training:
  init_from: null
  max_minutes: null
  max_steps: 400
  max_epochs: null
  batch_tokens: 300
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
  validate_every: 105
  patience: 3
  checkpoint_seconds: 60.0
search:
  length_penalty: null
  consensus: 0
