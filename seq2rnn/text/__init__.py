"""The segment, words and tokenizers, and the pipeline from a line to its ids and back."""
