"""Reads a config's parts, and decides which pairs to train on and which to hold out."""
