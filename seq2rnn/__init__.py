"""Recurrent translation models, trained on your own parallel text.

    seq2rnn.fit("config.yaml")
    seq2rnn.load("runs/en-de").translate(["A dog runs."])

Importing this package is quick: TensorFlow is loaded when it is first needed.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seq2rnn.errors import UserError

if TYPE_CHECKING:
    from seq2rnn import layers
    from seq2rnn.api.fitting import fit
    from seq2rnn.api.loading import load

__all__ = ["UserError", "fit", "layers", "load"]

_HOMES = {"fit": "seq2rnn.api.fitting", "load": "seq2rnn.api.loading"}


def __getattr__(name: str) -> Any:
    if name == "layers":
        return import_module("seq2rnn.layers")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'seq2rnn' has no attribute {name!r}")
