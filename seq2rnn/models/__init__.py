"""The encoder, the decoder and the model that joins them. Nothing here reads a file."""
