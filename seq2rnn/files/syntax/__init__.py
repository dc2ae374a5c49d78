"""The syntax that corpora and documents have in common."""
