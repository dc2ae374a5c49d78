"""A trained model at work: translating, scoring and exporting."""
