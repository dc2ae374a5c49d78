"""A JSON array of objects, or of pairs, which is read one item at a time."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.jsonl import flatten
from seq2rnn.files.corpora.keyed import object_pairs
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.encodings import decode
from seq2rnn.files.opening import File
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Pair

MAX_ITEM_CHARACTERS = 4_000_000

_MANY_DIGITS = re.compile("(?<![0-9])[0-9]{4001}")
_HALF_A_PAIR = re.compile(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")
"""Half of a surrogate pair, as in a text that was cut short. ijson would garble what follows it."""


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    items = enumerate(_items(file, encoding), 1)
    records = ((number, _record(f"{file.name}, item {number}", x)) for number, x in items)
    return object_pairs(file.name, records, sides, "item")


def _items(file: File, encoding: str | None) -> Iterator[Any]:
    import ijson

    found, count, unfinished, rest = ijson.sendable_list(), 0, 0, ""
    parser = ijson.items_coro(found, "item")
    try:
        for text in filter(None, decode(file, encoding)):
            start, quote, rest = (rest + text).rpartition('"')  # No \u escape spans a quote.
            if quote:
                parser.send(_safe(file, start + quote))
            unfinished = 0 if found else unfinished + len(text)
            if unfinished > MAX_ITEM_CHARACTERS:
                raise UserError(
                    f"{file.name}: item {count + 1} is over the limit of {MAX_ITEM_CHARACTERS:,} "
                    "characters. Give an array with a small object for each pair."
                )
            count += len(found)
            yield from found
            found.clear()
        parser.send(_safe(file, f"{rest} "))
        yield from found
        parser.close()
    except (ijson.JSONError, UnicodeError) as error:
        reason = excerpt(str(error).partition("\n")[0])
        raise UserError(
            f"{file.name}, item {count + len(found) + 1}: the JSON is damaged or cut off "
            f"({reason}). Mend it there, or export it again."
        ) from None


def _safe(file: File, text: str) -> bytes:
    """ijson's C code crashes on an integer that is too long for Python."""
    if _MANY_DIGITS.search(text):
        raise UserError(f"{file.name} has a number over the limit of 4,000 digits. Remove it.")
    return _HALF_A_PAIR.sub(lambda x: x[1] or " ", text).encode()


def _record(where: str, item: Any) -> dict[str, object]:
    if isinstance(item, list) and len(item) == 2:
        item = dict(zip(Pair._fields, item, strict=True))
    if not isinstance(item, dict):
        raise UserError(f"{where} is not an object. Give an array with an object for each pair.")
    try:
        return {key: str(x) if type(x) in (int, Decimal) else x for key, x in flatten(item)}
    except RecursionError:
        raise UserError(
            f"{where} is nested too deeply. Give a flat object for each pair."
        ) from None
