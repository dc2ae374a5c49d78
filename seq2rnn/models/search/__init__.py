"""Beam search and sampling as graphs, over any step function, for SavedModels and GPUs."""
