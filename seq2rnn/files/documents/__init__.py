"""Translates a file and changes only its text: segments out, translations back in."""
