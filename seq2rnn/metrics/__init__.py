"""How good a model's output is, judged on plain text."""
