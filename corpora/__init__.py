"""The public corpora that configs can name, and the grammar behind the quick start."""
