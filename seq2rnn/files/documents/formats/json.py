"""JSON, as i18n libraries use it. Only strings are replaced, so the file keeps its layout."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

from seq2rnn.files.documents.message import message_unit, placeholders
from seq2rnn.files.documents.units import (
    Document,
    Languages,
    Part,
    declaration,
    declare,
    render,
    units_in,
)
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.text.scripts import has_letters

MAX_DEPTH = 100

_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+"?)(?P<key>\s*+:)?|[\[\]{}]', re.DOTALL)
_QUOTING_APOSTROPHE = re.compile(r"'(?=[{}#])")


def read(source: LoadedFile) -> Document:
    file = Text(source)
    _check(file)
    return read_text(file, [range(len(file.text))])


def read_text(file: Text, wanted: list[range]) -> Document:
    """Only the strings that start in one of the `wanted` ranges, which are in order, are units."""
    parts: list[Part] = []
    locales, language, position = [], "", 0
    for token, note in _values(file):
        text, (start, end) = json.loads(token[0]), token.span()
        if note == "@@locale":
            start, end, language = start + 1, end - 1, text
            locales.append(unit := declaration(file.text[start:end]))
        elif not note and has_letters(text) and _is_in(start, wanted):
            unit = message_unit(text, token[0], partial(_quote, text), placeholders)
        else:
            continue
        parts += [file.text[position:start], unit]
        position = end
    parts.append(file.text[position:])
    units = list(units_in(parts))

    def write(languages: Languages) -> bytes:
        declare(locales, languages.target.replace("-", "_"), units)
        return file.encode(render(parts))

    return Document(units, write, [Languages(language)])


def _is_in(offset: int, ranges: list[range]) -> bool:
    after = bisect_right(ranges, offset, key=lambda x: x.start)
    return after > 0 and offset in ranges[after - 1]


def _check(file: Text) -> None:
    depth = 0
    for token in _TOKEN.finditer(file.text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_DEPTH:
            raise file.error(token.start(), f"the nesting is over the limit of {MAX_DEPTH} levels.")
    try:
        json.loads(file.text, parse_int=str)
    except json.JSONDecodeError as error:
        raise file.error(
            error.pos,
            f"this is not JSON, or it is cut off ({error.msg.removesuffix(' at')}). Mend it "
            "there, or use --format text for lines of text.",
        ) from None


def _values(file: Text) -> Iterator[tuple[re.Match[str], str]]:
    """Each string that is no key, and the key of the note that it is in, if any.

    Flutter and MediaWiki keep notes for translators under keys that start with @.
    """
    notes, note = [""], ""
    for token in _TOKEN.finditer(file.text):
        if token["key"]:
            note = notes[-1] or (token["string"][1:-1] if token[0][1] == "@" else "")
        elif token["string"]:
            yield token, note
        elif token[0] in "[{":
            notes.append(note)
        else:
            notes.pop()
            note = notes[-1]


def _quote(source: str, translation: str) -> str:
    """In ICU, the apostrophe of l'{name} turns the placeholder into text. A curly one does not."""
    if not _QUOTING_APOSTROPHE.search(source):
        translation = _QUOTING_APOSTROPHE.sub("’", translation)
    return json.dumps(translation, ensure_ascii=False)
