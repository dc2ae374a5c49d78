"""The text stages as graph operations, on a batch of strings at a time.

Each is a simpler twin of its namesake in `text`, with the same tables. Patterns are RE2's, which
has no look-around, and whose `\\w` and `\\b` know only ASCII.
"""
