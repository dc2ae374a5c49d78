"""SavedModels, which run without seq2rnn."""
