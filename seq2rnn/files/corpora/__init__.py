"""A module for each file format. Its `read(file, encoding, sides)` yields uncleaned pairs."""
