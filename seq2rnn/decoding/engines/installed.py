"""Which engines this installation has."""

from importlib.util import find_spec

from seq2rnn.decoding.engines.native.library import usable_processors


def installed_engines() -> list[str]:
    """The native one comes with the kind of processor that its kernel is compiled for."""
    native = [f"native ({processor})" for processor in usable_processors()[:1]]
    libraries = {"onnx": "onnxruntime", "tensorflow": "tensorflow"}
    return native + [name for name, library in libraries.items() if find_spec(library)]
