"""Pairs from records that each carry their own labels, as JSON objects and TMX units do."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from seq2rnn.errors import UserError
from seq2rnn.formats.sides import Sides
from seq2rnn.messages.quoting import MAX_ITEMS, excerpt
from seq2rnn.text.segment import NumberedPair, Pair

Record = tuple[int, dict[str, object]]
"""A line number, and the values found there by label."""


def keyed_pairs(name: str, records: Iterator[Record], sides: Sides) -> Iterator[Pair]:
    """Yields a pair for each record.

    A record may lack one side. If no record has both, the file does not have the labels that were
    asked for, which is an error.
    """
    if not (first := next(records, None)):
        return
    sides = sides.named_after(list(first[1]))  # Records may differ in the order of their labels.
    match = lru_cache(maxsize=256)(sides.match)
    seen: dict[str, object] = {}
    any_complete = False
    for line, record in chain([first], records):
        where, labels = f"{name}, line {line}", tuple(record)
        matches = match(labels)
        if any(len(found) > 1 for found in matches):
            raise sides.ambiguity_error(where, "The labels there are", labels)
        any_complete = any_complete or all(matches)
        if not sides.languages:  # JSON's true and false are valid class names.
            record = {k: str(x).lower() if isinstance(x, bool) else x for k, x in record.items()}
        if len(seen) < MAX_ITEMS:
            seen |= record
        texts = (_text(where, record, labels[found[0]]) if found else "" for found in matches)
        yield NumberedPair.at(line, *texts)
    if not any_complete:
        raise sides.ambiguity_error(name, "No record has both, and the labels are", list(seen))


def _text(where: str, record: dict[str, object], label: str) -> str:
    value = record[label]
    if not isinstance(value, str | None):
        raise UserError(
            f"{where}: {label!r} holds {excerpt(str(value))}, which is not text. "
            "Give each record one string for each language."
        )
    return value or ""
