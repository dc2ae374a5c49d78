"""From one part of a split to its raw pairs, whatever the format."""

import re
from collections.abc import Callable, Iterator
from itertools import permutations, starmap, zip_longest

from seq2rnn.config.schema import Part
from seq2rnn.data.files import File, find_files, only_file
from seq2rnn.data.formats import csv, jsonl, po, tmx, tsv, xlsx
from seq2rnn.data.formats.sides import Sides
from seq2rnn.data.lines import zip_lines
from seq2rnn.data.text import Pair
from seq2rnn.errors import UserError
from seq2rnn.languages import names_language

_READERS: dict[str, Callable[[File, str | None, Sides], Iterator[Pair]]] = {
    ".csv": csv.read,
    ".json": jsonl.read,
    ".jsonl": jsonl.read,
    ".ndjson": jsonl.read,
    ".po": po.read,
    ".tmx": tmx.read,
    ".tsv": tsv.read,
    ".xlsm": xlsx.read,
    ".xlsx": xlsx.read,
    ".xml": tmx.read,
}


def read_pairs(part: Part, source_language: str, target_language: str) -> Iterator[Pair]:
    """Streams the pairs in file order, uncleaned. A side that a record lacks is empty.

    Some faults, such as files of unequal length, show only at the end: read all before using any.
    """
    sides = Sides((source_language, target_language), part.columns, part.header)
    if part.source and part.target:
        files = [only_file(find_files(location)) for location in (part.source, part.target)]
        return _read_aligned(files, part)
    files = find_files(str(part.path))
    if aligned := _aligned_members(files, source_language, target_language):
        return _read_aligned(aligned, part)
    file = only_file(files)
    if part.columns and part.columns[0] == part.columns[1]:
        raise UserError(f"{file.name}: `columns` has {part.columns[0]!r} twice. Give two columns.")
    return _READERS.get(file.suffix, tsv.read)(file, part.encodings[0], sides)


def _read_aligned(files: list[File], part: Part) -> Iterator[Pair]:
    if part.columns or part.header:
        raise UserError(
            f"{files[0].name} and {files[1].name} are aligned by line, and are not a table. "
            "Remove `columns` and `header`."
        )
    return starmap(Pair, zip_lines(files, part.encodings))


def _aligned_members(files: list[File], source_language: str, target_language: str) -> list[File]:
    """A zip's two text files, if their names differ only by language: `X.en` and `X.de`."""
    if len(files) != 2 or any(file.suffix in _READERS for file in files):
        return []
    orders = [
        [source, target]
        for source, target in permutations(files)
        if (labels := _difference(source.name, target.name))
        and names_language(labels[0], source_language)
        and names_language(labels[1], target_language)
    ]
    return orders[0] if len(orders) == 1 else []


def _difference(first: str, second: str) -> tuple[str, str] | None:
    """The one piece, between dots and slashes, in which two names differ."""
    pieces = zip_longest(re.split(r"[./]", first), re.split(r"[./]", second), fillvalue="")
    differing = [(one, other) for one, other in pieces if one != other]
    return differing[0] if len(differing) == 1 else None
