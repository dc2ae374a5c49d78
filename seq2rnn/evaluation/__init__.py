"""Measures of a model's output, computed on plain text."""
