"""Finds signs that a corpus is not what its user meant to train on."""
