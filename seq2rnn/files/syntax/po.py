"""Finds the entries of a gettext catalogue, and their places in it.

polib leaves octal escapes as they are, refuses some valid files, and rewraps any that it writes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from seq2rnn.files.loaded import Text
from seq2rnn.messages.quoting import excerpt

DECLARATION = r'"Content-Type:[^\r\n"]{0,80}charset=(?!CHARSET)([\w.-]+)'
CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")
"""These messages ask for the translators' names, and not for a translation."""

_WIDTH = 79
_STRING = r'"((?:[^"\\\r\n]++|\\[abfnrtv"\\\'?0-7]|\\x[0-9A-Fa-f])*+)"'
_TOKEN = re.compile(
    rf"""\s*+(?:(?P<comment>\#[^\r\n]*+)
    | (?P<keyword>domain|msgctxt|msgid_plural|msgid|msgstr(?:\[\d{{1,2}}\])?)
      (?P<strings>(?:\s*+{_STRING})++)
    | (?P<other>[^\r\n]++) | \Z)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"(?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})++|\\(.)")
_CHARACTERS = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_TO_ESCAPES = str.maketrans({character: f"\\{name}" for name, character in _CHARACTERS.items()})
_ORDER = re.compile(r"(msgctxt )?msgid (msgstr|msgid_plural( msgstr\[\d+\])+)")


@dataclass(slots=True)
class Entry:
    start: int = -1
    """Where flags belong: before the first keyword, and before any previous msgid."""
    flags: re.Match[str] | None = None
    """The last comment that holds flags."""
    all_flags: list[str] = field(default_factory=list)
    strings: dict[str, str] = field(default_factory=dict)
    msgstr_start: int = -1
    end: int = -1

    @property
    def translations(self) -> list[str]:
        return [text for keyword, text in self.strings.items() if keyword.startswith("msgstr")]


def entries(file: Text) -> Iterator[Entry]:
    """All but the obsolete ones."""
    entry = Entry()
    for token in _TOKEN.finditer(file.text):
        keyword, comment = token["keyword"] or "", token["comment"] or ""
        if token["other"] or (keyword.startswith("msgstr") and keyword in entry.strings):
            raise file.error(
                token.end(),
                f"{excerpt(token[0].strip())} is not gettext PO. Look for a missing quote or "
                "msgid, or for a quote or backslash that needs a backslash.",
            )
        is_over = entry.translations and not keyword.startswith("msgstr")
        if is_over or keyword in entry.strings or (entry.strings and not (keyword or comment)):
            yield _checked(entry, file)
            entry = Entry()
        if comment.startswith("#~"):
            entry = entry if entry.strings else Entry()
        elif comment.startswith("#,"):
            entry.flags = token
            entry.all_flags += comment[2:].replace(",", " ").split()
        elif comment.startswith("#|") and entry.start < 0:
            entry.start = token.start("comment")
        elif keyword.startswith("msg"):
            try:
                _add(entry, token)
            except UnicodeDecodeError:
                raise file.error(
                    token.end(),
                    "an escape such as \\374 is not UTF-8. Convert the file with msgconv -t UTF-8.",
                ) from None


def header_field(fields: str, name: str) -> str:
    """A header's value, unless that is a template's placeholder."""
    match = re.search(rf"^{name}:(.*)", fields, re.MULTILINE)
    return match[1].strip() if match and match[1].strip() not in ("LANGUAGE", "LL", "C") else ""


def statement(keyword: str, text: str, line_end: str, wrap: bool = True) -> str:
    """A keyword and its string, in lines as gettext's own tools write them."""
    lines = [x.translate(_TO_ESCAPES) for x in re.findall(r"[^\n]*\n|[^\n]+", text)] or [""]
    if len(lines) == 1 and not (wrap and len(f'{keyword} "{lines[0]}"') > _WIDTH):
        return f'{keyword} "{lines[0]}"'
    if wrap:
        lines = [part for line in lines for part in _wrapped(line)]
    return line_end.join([f'{keyword} ""', *(f'"{line}"' for line in lines)])


def _wrapped(line: str) -> Iterator[str]:
    part = ""
    for word in re.findall(r"[^ ]+ *| +", line):
        if part and len(part) + len(word) > _WIDTH - 2:
            yield part
            part = ""
        part += word
    yield part


def _add(entry: Entry, token: re.Match[str]) -> None:
    keyword, start = token["keyword"], token.start("keyword")
    if entry.start < 0:
        entry.start = start
    if keyword.startswith("msgstr") and entry.msgstr_start < 0:
        entry.msgstr_start = start
    entry.strings[keyword] = _ESCAPE.sub(_unescape, "".join(re.findall(_STRING, token["strings"])))
    entry.end = token.end()


def _unescape(escape: re.Match[str]) -> str:
    """Octal and hexadecimal escapes are bytes."""
    if escape[1]:
        return _CHARACTERS.get(escape[1], escape[1])
    numbers = (int(x[1:], 16) if x[0] == "x" else int(x, 8) for x in escape[0].split("\\")[1:])
    return bytes(numbers).decode()


def _checked(entry: Entry, file: Text) -> Entry:
    if not _ORDER.fullmatch(" ".join(entry.strings)):
        raise file.error(
            entry.start,
            "the entry is cut off or out of order. In gettext PO, each msgid is followed by its "
            "msgstr, and each msgid_plural by msgstr[0].",
        )
    return entry
