"""Opens the compiled kernel, and declares the types of `kernel.h` and `search.c`."""

from ctypes import CDLL, POINTER, Structure, c_bool, c_char_p, c_float, c_int, c_void_p
from functools import cache
from importlib.util import find_spec
from typing import Any

from seq2rnn.decoding.engines import native

PANEL, GROUP, SLOTS, CACHE_LINE = 64, 4, 8, 64
CELL_KINDS = ("vanilla", "gru", "lstm")
BANNED, TEXT = -2, -1


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Linear(Structure):
    _fields_ = (
        *_fields(c_int, "inputs outputs"),
        *_fields(c_void_p, "kernel totals scales gain bias"),
    )


class Normalisation(Structure):
    _fields_ = _fields(c_void_p, "gain bias")


class FeedForward(Structure):
    _fields_ = (*_fields(Linear, "up down"), ("normalise", Normalisation))


class Cell(Structure):
    _fields_ = (*_fields(Linear, "from_input from_state"), ("start", c_void_p))


class EncoderLayer(Structure):
    _fields_ = (
        ("directions", Cell * 2),
        ("normalise", Normalisation),
        ("feed_forward", FeedForward),
    )


class Output(Structure):
    _fields_ = (("layer", Linear), ("columns", c_void_p), *_fields(c_int, "choices end"))


class Network(Structure):
    _fields_ = (
        *_fields(c_int, "kind embedding hidden cell_width state_width widest"),
        *_fields(c_int, "encoder_layers directions upper_layers"),
        *_fields(c_int, "has_attention has_lexical_shortcut"),
        *_fields(c_void_p, "source_table target_table v"),
        ("stack", POINTER(EncoderLayer)),
        *_fields(Cell, "piece_cell context_cell"),
        ("upper_cells", POINTER(Cell)),
        *_fields(Linear, "shortcut bridge from_values from_query readout"),
        ("normalise", Normalisation),
        ("feed_forward", FeedForward),
        ("output", Output),
        *_fields(c_void_p, "output_rows pieces column_of roles"),
    )


class Batch(Structure):
    _fields_ = (
        ("beam", c_int),
        *_fields(c_float, "margin length_penalty"),
        *_fields(c_int, "longest room"),
        *_fields(c_void_p, "ids lengths limits owed shortlists counts"),
        *_fields(c_void_p, "results result_lengths scores"),
    )


_NETWORK = POINTER(Network)
_FUNCTIONS = {
    "supports": (c_bool, c_char_p),
    "encode": (c_void_p, _NETWORK, c_void_p, c_int, c_void_p, c_int, c_void_p),
    "free": (None, c_void_p, c_int),
    "step": (c_bool, _NETWORK, c_void_p, c_void_p, c_int, c_int, *[c_void_p] * 4),
    "search": (c_bool, _NETWORK, POINTER(Batch), c_int),
}


@cache
def usable_processors() -> list[str]:
    """The kinds for which the kernel was built, and which this machine can run, fastest first."""
    built = [name for name in native.PROCESSORS if _path(name)]
    if "portable" not in built:
        return []
    try:
        supports = open_kernel("portable").seq2rnn_supports
    except OSError:  # It was built for another system.
        return []
    return [name for name in built if supports(name.encode())]


@cache
def open_kernel(processor: str) -> CDLL:
    """Python's other threads run during each call to it."""
    library = CDLL(_path(processor))
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, f"seq2rnn_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def _path(processor: str) -> str | None:
    spec = find_spec(f"{native.__name__}._{processor}")
    return spec.origin if spec else None
