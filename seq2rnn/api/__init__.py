"""`fit` and `load`, which join the parts. Each checks all it can before it imports TensorFlow."""
