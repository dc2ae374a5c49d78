"""Pairs from records that each carry their own labels, as JSON objects and TMX units do."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.sides import OtherLanguagesError, Sides, is_exact, warn_of_mixed_scripts
from seq2rnn.files.corpora.tables.language_columns import labelled_columns, row_pairs
from seq2rnn.files.corpora.tables.rows import sampled
from seq2rnn.messages import log
from seq2rnn.messages.quoting import MAX_ITEMS, excerpt, listing
from seq2rnn.text.segment import NumberedPair, Pair

Record = tuple[int, dict[str, object]]
"""A line number, and the values found there by label."""


class _Found(NamedTuple):
    line: int
    texts: list[str]
    labels: list[str]
    """A side that the record lacks has the empty string, here and in `texts`."""


def object_pairs(
    name: str, records: Iterator[Record], sides: Sides, unit: str = "line"
) -> Iterator[Pair]:
    """As `keyed_pairs`, but the records may give their languages as values, as JSON objects can."""
    sample, records = sampled(records)
    labels = list(dict.fromkeys(label for _, record in sample for label in record))
    columns = labelled_columns(name, labels, lambda n: (x.get(labels[n]) for _, x in sample), sides)
    if not columns:
        return keyed_pairs(name, records, sides, unit)
    rows = (
        (line, [_text(f"{name}, {unit} {line}", record, labels[index]) for index in columns])
        for line, record in records
    )
    return row_pairs(name, columns, rows, sides)


def keyed_pairs(
    name: str, records: Iterator[Record], sides: Sides, unit: str = "line"
) -> Iterator[Pair]:
    """Yields a pair for each record.

    A record may lack one side. If no record has both, the file does not have the labels that were
    asked for, which is an error.

    Args:
        unit: what the records' numbers count.
    """
    found = _find_sides(name, records, sides, unit)
    if sides.languages and not sides.columns:
        found = _preferring_exact_tags(name, found, sides, sides.languages)
    return (NumberedPair.at(line, *texts) for line, texts, _ in found)


def _find_sides(name: str, records: Iterator[Record], sides: Sides, unit: str) -> Iterator[_Found]:
    if not (first := next(records, None)):
        return
    sides = sides.named_after(list(first[1]))  # Records may differ in the order of their labels.
    match = lru_cache(maxsize=256)(sides.match)
    seen: dict[str, object] = {}
    any_complete = False
    for line, record in chain([first], records):
        where, labels = f"{name}, {unit} {line}", tuple(record)
        matches = match(labels)
        if any(len(found) > 1 for found in matches):
            raise sides.ambiguity_error(where, "The labels there are", labels)
        any_complete = any_complete or all(matches)
        if not sides.languages:  # JSON's true and false are valid class names.
            record = {k: str(x).lower() if isinstance(x, bool) else x for k, x in record.items()}
        if len(seen) < MAX_ITEMS:
            seen |= record
        chosen = [labels[found[0]] if found else "" for found in matches]
        yield _Found(line, [label and _text(where, record, label) for label in chosen], chosen)
    if not any_complete:
        problem = "No record has both, and the labels are"
        raise sides.ambiguity_error(name, problem, list(seen), OtherLanguagesError)


def _preferring_exact_tags(
    name: str, records: Iterator[_Found], sides: Sides, languages: tuple[str, str]
) -> Iterator[_Found]:
    """Once `zh-CN` occurs anywhere in a file, `zh-TW` no longer stands for it.

    So from the first record with another tag, the records wait on disk for the file's end.
    """
    is_wanted, waiting = lru_cache(maxsize=256)(is_exact), 0
    counts = Counter[str](), Counter[str]()
    with tempfile.TemporaryFile() as spool:
        for record in records:
            for side, label in enumerate(record.labels):
                counts[side][label] += 1
            tags = zip(record.labels, languages, strict=True)
            if waiting or any(label and not is_wanted(label, wanted) for label, wanted in tags):
                pickle.dump(record, spool)
                waiting += 1
            else:
                yield record
        ignored = [_ignored(name, counts[side], languages[side]) for side in (0, 1)]
        sides.check_scripts(name, counts[0].keys() - ignored[0], counts[1].keys() - ignored[1])
        spool.seek(0)
        for _ in range(waiting):
            record = pickle.load(spool)
            for side, label in enumerate(record.labels):
                if label in ignored[side]:
                    record.texts[side] = ""
            yield record


def _ignored(name: str, counts: Counter[str], language: str) -> set[str]:
    """The other labels for a language, if the file also has its exact code."""
    others = {label for label in counts if label and not is_exact(label, language)}
    if others and any(is_exact(label, language) for label in counts):
        number = sum(counts[label] for label in others)
        log.warn(
            f"{name} has {language}, so {number:,} texts in {listing(sorted(others))} are left out."
        )
        return others
    warn_of_mixed_scripts(name, others, language)
    return set()


def _text(where: str, record: dict[str, object], label: str) -> str:
    value = record.get(label)
    if not isinstance(value, str | None):
        raise UserError(
            f"{where}: {label!r} holds {excerpt(str(value))}, which is not text. "
            "Give each record one string for each language."
        )
    return value or ""
