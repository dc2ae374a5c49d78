"""How seq2rnn tells its user what it is doing: the log, warnings and progress."""
