"""Bytes and lines from paths, URLs and archives, atomic writes, and all formats of file."""
