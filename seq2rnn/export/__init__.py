"""SavedModels and folders for ONNX Runtime, which run without seq2rnn."""
