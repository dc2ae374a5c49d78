"""Recurrent translation models, trained on your own parallel text.

    seq2rnn.fit("config.yaml")
    seq2rnn.load("runs/en-de").translate(["A dog runs."])

Importing this package is quick: TensorFlow is loaded when it is first needed.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seq2rnn.errors import Seq2RnnWarning, UserError

if TYPE_CHECKING:
    from seq2rnn import layers, models
    from seq2rnn.runs.fitting import fit
    from seq2rnn.runs.loading import load

__version__ = "0.2.0"
__all__ = ["Seq2RnnWarning", "UserError", "fit", "layers", "load", "models"]

_FUNCTION_MODULES = {"fit": "seq2rnn.runs.fitting", "load": "seq2rnn.runs.loading"}


def __getattr__(name: str) -> Any:
    if name in ("layers", "models"):
        return import_module(f"seq2rnn.{name}")
    if name in _FUNCTION_MODULES:
        return getattr(import_module(_FUNCTION_MODULES[name]), name)
    raise AttributeError(f"module 'seq2rnn' has no attribute {name!r}")
