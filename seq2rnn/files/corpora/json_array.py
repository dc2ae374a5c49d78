"""A JSON array of objects, or of pairs, which is read one item at a time."""

import re
from collections.abc import Iterator
from json import JSONDecodeError

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.jsonl import DECODER, flatten
from seq2rnn.files.corpora.keyed import Record, object_pairs
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.encodings import decode
from seq2rnn.files.opening import File
from seq2rnn.text.segment import Pair

MAX_ITEM_CHARACTERS = 4_000_000

_OPENING, _COMMA = re.compile(r"\s*\[\s*"), re.compile(r"\s*,\s*")


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    return object_pairs(file.name, _records(file, encoding), sides, "item")


def _records(file: File, encoding: str | None) -> Iterator[Record]:
    """An item that the end of a chunk cuts off is parsed again with the next chunk."""
    rest, count = "", 0
    for chunk in decode(file, encoding):
        rest, end, reason = rest + chunk, 0, "Expecting a comma, or the array's end"
        try:
            while before := (_COMMA if count else _OPENING).match(rest, end):
                item, end = DECODER.raw_decode(rest, before.end())
                yield count + 1, _record(f"{file.name}, item {count + 1}", item)
                count += 1
        except JSONDecodeError as error:
            reason = error.msg.removesuffix(" at").removesuffix(" starting")
        except RecursionError:
            raise UserError(
                f"{file.name}, item {count + 1} is nested too deeply. Give flat objects."
            ) from None
        if len(rest := rest[end:]) > MAX_ITEM_CHARACTERS:
            raise UserError(
                f"{file.name}: item {count + 1} is over the limit of {MAX_ITEM_CHARACTERS:,} "
                f"characters, or is damaged ({reason}). Give a small, whole object for each pair."
            )
    if "".join(rest.split()) != ("]" if count else "[]"):
        raise UserError(
            f"{file.name}, item {count + 1}: the JSON is damaged or cut off ({reason}). "
            "Mend it there, or export it again."
        )


def _record(where: str, item: object) -> dict[str, object]:
    if isinstance(item, list) and len(item) == 2:
        item = dict(zip(Pair._fields, item, strict=True))
    if not isinstance(item, dict):
        raise UserError(f"{where} is not an object. Give an array with an object for each pair.")
    return dict(flatten(item))
