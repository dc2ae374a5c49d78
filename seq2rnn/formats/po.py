"""gettext catalogues, read as two columns: `msgid` and `msgstr`."""

import re
from collections.abc import Iterator
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.formats.sides import Sides
from seq2rnn.io.files import File
from seq2rnn.io.lines import lines_of
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.languages import names_language
from seq2rnn.text.segment import NumberedPair, Pair

MAX_CHARACTERS = 50_000_000

_DECLARATION = rb"Content-Type:[^\n]*charset=(?!CHARSET)([\w.-]+)"
_COLUMNS = ("msgid", "msgstr")
_STATEMENT = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(\[\d\])?)?\s*"([^"\\]|\\.)*+"')


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    catalogue = _parse(file, encoding)
    source, target = _columns(file.name, catalogue.metadata.get("Language", ""), sides)
    for entry in catalogue:
        if entry.msgid and not entry.fuzzy and not entry.obsolete:
            for row in _forms(entry):
                if all(row):
                    yield NumberedPair.at(entry.linenum - 1, row[source], row[target])


def _parse(file: File, encoding: str | None) -> Any:
    import polib

    # The added first line stops polib from treating the text as a path. So polib's line numbers
    # are one too high.
    text = "\n".join(["# " + "-" * 8, *_statements(file, encoding)])
    try:
        return polib.pofile(text, encoding="utf-8")
    except OSError as error:
        match = re.search(r"line (\d+)", str(error))
        raise UserError(
            f"{file.name}, line {int(match[1]) - 1 if match else 1}: the entry is out of order. "
            "In gettext PO, each msgid is followed by its msgstr."
        ) from None


def _statements(file: File, encoding: str | None) -> Iterator[str]:
    """Checks and cleans the lines, because polib misses an unclosed quote and splits at U+2028."""
    size = 0
    for number, raw in enumerate(lines_of(file, encoding, _DECLARATION), 1):
        if (size := size + len(raw) + 1) > MAX_CHARACTERS:
            raise UserError(
                f"{file.name} is over the limit of {MAX_CHARACTERS:,} characters for a PO file. "
                "Split it, and list the parts."
            )
        line = " ".join(raw.splitlines()).strip()
        if line.startswith("#"):
            yield _comment(line)
        elif not line or _STATEMENT.fullmatch(line):
            yield line
        else:
            raise UserError(
                f"{file.name}, line {number}: {excerpt(line)} is not gettext PO. "
                "Look for a missing quote, or for one that needs a backslash."
            )


def _comment(line: str) -> str:
    """Keeps only flags and obsolete entries, with the space that polib needs after the mark."""
    mark, rest = line[:2], line[2:]
    return f"{mark} {rest}" if mark in ("#,", "#~") and rest and rest[0] != "|" else ""


def _columns(name: str, language: str, sides: Sides) -> tuple[int, int]:
    """Chooses the direction by the header's `Language`, which is the language of `msgstr`."""
    code = language.partition("@")[0]
    if sides.columns:
        match sides.match(_COLUMNS):
            case [source], [target]:
                return source, target
    elif not (language and sides.languages) or names_language(code, sides.languages[1]):
        return 0, 1
    elif names_language(code, sides.languages[0]):
        return 1, 0
    raise sides.ambiguity_error(
        name, f"Its language is {language!r}, and its columns are", _COLUMNS
    )


def _forms(entry: Any) -> Iterator[tuple[str, str]]:
    """The first translation goes with the singular, and every further one with the plural."""
    if not entry.msgid_plural:
        yield entry.msgid, entry.msgstr
    for index, translation in sorted(entry.msgstr_plural.items()):
        yield entry.msgid_plural if index else entry.msgid, translation
