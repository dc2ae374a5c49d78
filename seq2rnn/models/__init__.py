"""The encoder, the decoder and the models that are made of them. Nothing here reads a file."""
