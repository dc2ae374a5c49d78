"""The backends that run a Keras model as TensorFlow graphs."""
