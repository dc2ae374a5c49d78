"""The engines. Each module has an `open_searcher`, which raises a `UserError` if it cannot."""

ENGINES = {
    "native": "seq2rnn.decoding.engines.native.opening",
    "onnx": "seq2rnn.decoding.engines.onnx.opening",
    "tensorflow": "seq2rnn.decoding.engines.tensorflow",
}
"""`auto` takes the first that opens. A module is imported only when its engine is tried."""
