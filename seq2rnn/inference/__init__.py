"""A trained model at work: translating, scoring, labelling, generating and exporting."""
