"""A file for each document format: segments out, translations back in."""
