"""The stages between a line and its ids, each beside its inverse."""
