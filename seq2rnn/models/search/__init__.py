"""Beam search and sampling, over any step function. Nothing here knows a model."""
