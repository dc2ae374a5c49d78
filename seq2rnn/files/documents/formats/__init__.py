"""A module for each document format. Its `read(source)` gives a `Document`."""
