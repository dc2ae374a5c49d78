"""A translation model on ONNX Runtime. Only making its graphs needs TensorFlow."""

import os

# ONNX Runtime reports its use to Microsoft, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
