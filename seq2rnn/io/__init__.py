"""Reads lines from paths, URLs and archives, and writes files atomically."""
