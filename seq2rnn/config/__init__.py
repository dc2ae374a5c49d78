"""Typed settings: the one home of every default."""
