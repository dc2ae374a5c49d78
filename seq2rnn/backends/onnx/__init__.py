"""A translation model on ONNX Runtime. Only making its graphs needs TensorFlow."""
