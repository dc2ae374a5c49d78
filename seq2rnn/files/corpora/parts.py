"""From one part of a split to its raw pairs, whatever the format. Each task picks a reader."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from itertools import permutations, starmap, zip_longest

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora import (
    catalogues,
    conll,
    corrections,
    in_memory,
    json_array,
    jsonl,
    labelled,
    tbx,
    tmx,
    wmt,
    xliff,
)
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.tables import csv, parquet, tsv, xlsx
from seq2rnn.files.corpora.xml import root_of
from seq2rnn.files.encodings import decode
from seq2rnn.files.lines import lines_of, zip_lines
from seq2rnn.files.opening import File, find_file, find_files, only_file
from seq2rnn.messages import log
from seq2rnn.text.languages import names_language
from seq2rnn.text.segment import Pair

Languages = tuple[str, str]
"""The source language and the target language."""


def _read_json(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    is_array = next(decode(file, encoding)).lstrip().startswith("[")
    return (json_array if is_array else jsonl).read(file, encoding, sides)


XML_READERS = {
    "dataset": wmt.read,
    "martif": tbx.read,
    "tbx": tbx.read,
    "tmx": tmx.read,
    "xliff": xliff.read,
}
"""By the name of the outermost element."""


def _read_xml(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    return XML_READERS.get(root_of(file, encoding), tmx.read)(file, encoding, sides)


_READERS: dict[str, Callable[[File, str | None, Sides], Iterator[Pair]]] = {
    **dict.fromkeys(catalogues.ENDINGS, catalogues.read),
    ".csv": csv.read,
    ".json": _read_json,
    ".jsonl": jsonl.read,
    ".ndjson": jsonl.read,
    ".parquet": parquet.read,
    ".tbx": tbx.read,
    ".tmx": tmx.read,
    ".tsv": tsv.read,
    ".xlf": xliff.read,
    ".sdlxliff": xliff.read,
    ".xliff": xliff.read,
    ".xlsm": xlsx.read,
    ".xlsx": xlsx.read,
    ".xml": _read_xml,
}
ENDINGS = frozenset(_READERS)
"""Those of the formats that hold both sides."""


def read_pairs(part: Part, languages: Languages) -> Iterator[Pair]:
    """Streams the pairs in file order, uncleaned. A side that a record lacks is empty.

    Some faults, such as files of unequal length, show only at the end: read all before using any.
    """
    return _read_pairs(part, languages, Sides(languages, part.columns, part.header))


def read_entries(part: Part, languages: Languages) -> Iterator[Pair]:
    """Streams the pairs of a glossary or a translation memory."""
    return _read_pairs(part, languages, Sides(languages, is_resource=True))


def _read_pairs(part: Part, languages: Languages, sides: Sides) -> Iterator[Pair]:
    if not part.path:
        return _read_two_sides(part, sides)
    files = find_files(part.path)
    if aligned := _aligned_members(files, *languages):
        return _read_aligned(part, aligned)
    file = only_file(files)
    if part.columns and part.columns[0] == part.columns[1]:
        raise UserError(f"{file.name}: `columns` has {part.columns[0]!r} twice. Give two columns.")
    if file.suffix in wmt.SGML_ENDINGS:
        raise UserError(
            f"{file.name} holds one language. Give two files, as `source` and `target`."
        )
    if file.suffix in corrections.ENDINGS and not part.columns:
        head, file = file.peek()
        if corrections.starts_corrections(head):
            return corrections.read(file, part.encodings[0], sides)
    return _READERS.get(file.suffix, tsv.read)(file, part.encodings[0], sides)


def read_labelled(part: Part, languages: Languages) -> Iterator[Pair]:
    """Streams texts, each with its class."""
    sides = Sides(None, part.columns, part.header)
    if not part.path:
        return _read_two_sides(part, sides)
    file = find_file(part.path)
    return _READERS.get(file.suffix, labelled.read)(file, part.encodings[0], sides)


def read_tagged(part: Part, languages: Languages) -> Iterator[Pair]:
    """Streams sentences, each with a tag for each word."""
    sides = Sides(None, part.columns, part.header)
    if part.path:
        yield from conll.read(find_file(part.path), part.encodings[0], sides)
        return
    for number, pair in enumerate(_read_two_sides(part, sides), 1):
        conll.check_tags(f"{part.location}, line {number}", *pair)
        yield pair


def read_running_text(part: Part, languages: Languages) -> Iterator[Pair]:
    """Streams a text's lines, each as a pair with no target."""
    if not part.path or part.columns or part.header or part.weight != 1:
        raise UserError(
            "A language model reads running text, so give it a `path` and perhaps an `encoding`, "
            "but no `source`, `target`, `pairs`, `columns`, `header` or `weight`."
        )
    file = find_file(part.path)
    if file.suffix in _READERS:
        log.warn(f"{file.name} is read as plain text, with all its markup and columns.")
    return (Pair(line, "") for line in lines_of(file, part.encodings[0]))


def _read_two_sides(part: Part, sides: Sides) -> Iterator[Pair]:
    return in_memory.read(part.pairs, sides) if part.pairs else _read_aligned(part)


def _read_aligned(part: Part, members: list[File] | None = None) -> Iterator[Pair]:
    files = members or [find_file(str(side)) for side in (part.source, part.target)]
    if part.columns or part.header:
        raise UserError(
            f"{files[0].name} and {files[1].name} are aligned by line, and are not a table. "
            "Remove `columns` and `header`."
        )
    if all(file.suffix in wmt.SGML_ENDINGS for file in files):
        sources, references = map(wmt.read_sgml, files, part.encodings)
        first = dict(ChainMap(*references))  # A segment has the first reference that covers it.
        return map(Pair, *wmt.align(part.location, sources[0], [first]))
    return starmap(Pair, zip_lines(files, part.encodings))


def _aligned_members(files: list[File], source_language: str, target_language: str) -> list[File]:
    """A zip's two text files, if their names differ only by language: `X.en` and `X.de`."""
    if len(files) != 2 or any(file.suffix in _READERS for file in files):
        return []
    orders = [
        [source, target]
        for source, target in permutations(files)
        if are_aligned(source.name, target.name, (source_language, target_language))
    ]
    return orders[0] if len(orders) == 1 else []


def are_aligned(source: str, target: str, languages: Languages) -> bool:
    """Whether two names differ only by these languages, in one piece between dots or slashes."""
    pieces = zip_longest(re.split(r"[./]", source), re.split(r"[./]", target), fillvalue="")
    differing = [(one, other) for one, other in pieces if one != other]
    return len(differing) == 1 and all(map(names_language, differing[0], languages))
