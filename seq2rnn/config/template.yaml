# Train with `seq2rnn fit THIS_FILE`. The same command again resumes.
# Only `data` is required, and any key can be overridden: seq2rnn fit THIS_FILE seed=2

output: runs/quickstart  # The run folder. Give each new model its own.

data:
  source_language: en
  target_language: de

  # English-German pairs generated from a small grammar, so nothing is downloaded.
  train: toy:train
  dev: toy:dev
  test: toy:test

  # For your own text, set the languages and replace the three splits above with one of these.
  # Paths start at the working directory. Without `dev`, dev and test are carved from train.
  # `seq2rnn data THIS_FILE` shows what is read.
  #
  # One file or URL (TSV, CSV, xlsx, JSON Lines, TMX or PO; plain, compressed or zipped):
  # train: pairs.tsv
  #
  # Two line-aligned files:
  # train: {source: train.en, target: train.de}
  #
  # Chosen columns, or an encoding other than UTF-8:
  # train: {path: pairs.csv, columns: [2, 1], encoding: latin-1}

training:
  max_minutes: 1  # Or max_steps, or max_epochs. Real text needs 20 minutes or more.

# Sizes, dropout and the learning rate are chosen from the corpus and the budget, unless set.

# tokenizer:
#   vocab_size: 8000  # A ceiling.

# model:
#   cell: gru  # Or lstm, or vanilla.
#   hidden_size: 256  # Wider learns more from a large corpus, and takes longer.
#   dropout: 0.25  # More suits a small corpus or a long budget.
