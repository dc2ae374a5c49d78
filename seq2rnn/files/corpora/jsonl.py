"""JSON Lines: one object per line, flat or nested as in `{"translation": {"en": ...}}`."""

import json
from collections.abc import Iterator

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.keyed import Record, object_pairs
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.lines import lines_of
from seq2rnn.files.opening import File
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Pair

# Numbers stay as they are written.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    return object_pairs(file.name, read_records(file, encoding), sides)


def read_records(file: File, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(lines_of(file, encoding), 1):
        if not line.strip():
            continue
        try:
            record = dict(flatten(_object(line)))
        except (ValueError, RecursionError) as error:
            reason = str(error).replace("line 1 ", "")
            raise UserError(
                f"{file.name}, line {number}: cannot read {excerpt(line)} ({reason}). "
                "JSON Lines needs one whole object on each line."
            ) from None
        yield number, record


def _object(line: str) -> dict:
    value = DECODER.decode(line.lstrip("\ufeff"))  # Joined files keep their byte-order marks.
    if not isinstance(value, dict):
        raise ValueError("it is not an object")
    return value


def flatten(record: dict, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Labels nested values by their path, as in `translation.en`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
