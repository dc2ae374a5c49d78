"""Pairs that a Python program gives in memory: a list of pairs, or a DataFrame."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema


@dataclass(frozen=True)
class MemoryTable:
    header: list[str]
    """The names of a DataFrame's columns. A list of pairs has none."""
    rows: list[list[str]]


def is_table(value: Any) -> bool:
    """Whether a split's value is pairs in memory, and not paths, mappings or a list of tables."""
    if isinstance(value, list | tuple):
        return bool(value) and _is_sequence(value[0]) and not hasattr(value[0], "itertuples")
    return _is_sequence(value)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _read_table(value: Any) -> MemoryTable:
    header = []
    if hasattr(value, "itertuples"):  # It is a pandas DataFrame.
        header = [name for name in value.columns if isinstance(name, str)]
        header = header if len(header) == len(value.columns) else []
        value = value.itertuples(index=False)
    if not _is_sequence(value):
        raise ValueError("give a list of pairs or a DataFrame")
    rows: list[list[str]] = []
    for number, row in enumerate(value, 1):
        cells = [_text(cell, number) for cell in row] if _is_sequence(row) else []
        if len(cells) < 2 or (rows and len(cells) != len(rows[0])):
            raise ValueError(f"row {number} must hold two texts, or as many as the rows before it")
        rows.append(cells)
    return MemoryTable(header, rows)


def _text(cell: Any, row: int) -> str:
    """A missing value is blank, and a list, such as a sentence's tags, is joined by spaces."""
    if isinstance(cell, str):
        return str(cell)
    if str(cell) in ("None", "nan", "<NA>", "NaT"):
        return ""
    if isinstance(cell, bytes):
        raise ValueError(f"row {row} holds bytes, which must be decoded to text")
    if _is_sequence(cell):
        return " ".join(_text(word, row) for word in cell)
    # One missing value makes pandas turn a whole column of integers into floats.
    return str(cell).lower().removesuffix(".0") if isinstance(cell, Number) else str(cell)


TableSetting = Annotated[
    MemoryTable,
    PlainValidator(_read_table),
    WithJsonSchema({"type": "array", "title": "a list of pairs, or a DataFrame"}),
]
