# The settings of the stored run beside this file. Its pairs are generated from a pattern.
output: run
data: {source_language: en, target_language: de, train: pairs.tsv, dev: pairs.tsv}
tokenizer: {vocab_size: 310}
model:
  embedding_size: 12
  hidden_size: 8
  attention_size: 8
  encoder_layers: 2
  decoder_layers: 2
  initial_state: learned
  dropout: 0
  embedding_dropout: 0
  word_dropout: 0
training: {max_steps: 400, learning_rate: 0.02, weight_decay: 0.01, replicas: 1}
