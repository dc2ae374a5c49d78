"""A memory's entries that resemble a sentence, and how they guide its translation."""
