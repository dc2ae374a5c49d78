"""Chooses an input's format, wherever the input comes from."""

import os
import re
import sys
from pathlib import Path

from seq2rnn.errors import UserError
from seq2rnn.files.containers import container_kind, is_container
from seq2rnn.files.documents.registry import FORMATS, NAMED, TEXT, Format, named_format
from seq2rnn.files.opening import STANDARD_INPUT, File, find_file, suffix_of
from seq2rnn.text.languages import is_language_code, is_major_language

# The formats of translators. The library identify knows those of programmers.
_STRUCTURED = (
    "ass desktop dfxp ftl jsonc jsonl ndjson plist rc resw sbv sgm sgml ssa strings stringsdict "
    "tbx tmx ttml xcstrings"
)
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENTS = r"(?:#.*\s*)*+"
_XML_PROLOGUE = r"(?:<\?xml[^>]*+>|<!--(?s:.*?)-->|\s)*+"
_HTML_BLOCKS = "article|aside|body|div|footer|form|head|header|main|nav|ol|p|section|table|ul"
_ALONE = r"[^<>]*+>[ \t\r]*\n"
"""The rest of a start tag that has its line to itself."""
_BEGINNINGS = {
    "json": rf"[{{\[]\s*\n|(?:\[\s*)?\{{\s*{_STRING}\s*:|\[\s*{_STRING}\s*[,\]]",
    "po": rf"{_COMMENTS}(?:msgctxt|msgid) +{_STRING}",
    "xliff": rf"{_XML_PROLOGUE}(?:<!DOCTYPE[^>]*+>\s*)?<(?:\w+:)?xliff\s",
    "html": rf"{_XML_PROLOGUE}(?i:<!doctype html|<html[\s>]|<(?:{_HTML_BLOCKS})\b{_ALONE})",
    "srt": r"\d+\s*\n\d+:\d\d:\d\d[,.]\d+ *-->",
    "vtt": r"WEBVTT\s",
}
"""How a file of each format starts, and a line of plain text does not."""
_UNREAD_BEGINNINGS = {
    "XML": rf"<\?xml|<[A-Za-z]{_ALONE}\s*<",
    "YAML": rf"{_COMMENTS}(?:---\s+)?(?:[\w-]+:\r?\n +[\w-]+:|(?:[a-z_][\w-]*: .*\s+){{2}})",
    "PROPERTIES": rf"{_COMMENTS}(?:[A-Za-z][\w-]*[._][\w.-]+ ?=.*\s*)",
}


def choose_format(
    location: str | Path, name: str | None, destination: Path | None, may_wait: bool = True
) -> tuple[File, Format]:
    """The input, and its format.

    The format is the one that is named, or else that of the input's ending. Failing that, an
    input is known by how it starts, and a pipe also by the ending of its destination.

    Args:
        may_wait: whether to wait for the first bytes of a pipe. If not, it holds lines of text.
    """
    file = find_file(location)
    if name is not None:
        return file, named_format(name)
    ending = file.suffix or _ending_of_redirected(location)
    if ending in FORMATS:
        return file, FORMATS[ending]
    check_ending(file.name, ending)
    is_typed = location == STANDARD_INPUT and sys.stdin.isatty()
    if is_typed or (file.is_stream and not may_wait):
        return file, TEXT

    head, file = file.peek()
    if kind := container_kind(ending, head):
        if kind.lower() in NAMED:
            return file, NAMED[kind.lower()]
        raise _unread_error(file.name, kind, has_lines=False)
    start = head.replace(b"\0", b"").decode("ascii", "ignore").lstrip()  # Any encoding will do.
    # A corpus is named by its language's code. Of the longer codes, many are also words like .bak.
    if not (len(ending) == 3 and is_language_code(ending[1:])):
        for format_name, beginning in _BEGINNINGS.items():
            if re.match(beginning, start):
                return file, NAMED[format_name]
        if destination and (file.is_stream or not ending):
            check_ending(str(destination), promised := destination.suffix.lower())
            if promised in FORMATS:
                return file, FORMATS[promised]
    for kind, beginning in _UNREAD_BEGINNINGS.items():
        if (kind == "XML" or not ending) and re.match(beginning, start):
            raise _unread_error(file.name, kind, has_lines=True)
    return file, TEXT


def check_ending(name: str, ending: str, has_lines: bool = True) -> None:
    """Refuses the ending of a format that is not translated."""
    if ending not in FORMATS and (is_container(ending) or _is_structured(ending)):
        has_lines = has_lines and not is_container(ending)
        raise _unread_error(name, ending[1:].upper(), has_lines)


def check_destination_ending(destination: Path, format_: Format, file: File) -> None:
    """Refuses a name that promises another format, unless the source's name does so too."""
    ending = destination.suffix.lower()
    is_other = FORMATS.get(ending, TEXT) not in (TEXT, format_) or is_container(ending)
    if is_other and FORMATS.get(ending, ending) != FORMATS.get(file.suffix, file.suffix):
        raise UserError(
            f"The translation of {file.name} is in the format {format_.name} too, but "
            f"{destination} has another format's ending. Give a name that ends in "
            f"{format_.endings[0]}."
        )


def _is_structured(ending: str) -> bool:
    """Whether the ending is that of text with keys or syntax, such as YAML or a program.

    Corpora are named by their language or side, so `.pl` is Polish and `.s` a source.
    """
    from identify.extensions import EXTENSIONS

    name = ending.removeprefix(".")
    tags = EXTENSIONS.get(name, set())
    if name in _STRUCTURED.split():
        return True
    if "text" not in tags or "plain-text" in tags or len(name) == 1:
        return False
    return not (is_language_code(name) and is_major_language(name))


def _unread_error(name: str, kind: str, has_lines: bool) -> UserError:
    """`has_lines` tells whether the user could have the file translated as lines of text."""
    message = (
        f"{name} is in the format {kind}, which seq2rnn does not translate. Export XLIFF from the "
        f"program that uses it, or convert it to one of these: {', '.join(sorted(FORMATS))}."
    )
    if has_lines:
        message += " To translate each line as it stands, with any keys, give --format text."
    return UserError(message)


def _ending_of_redirected(location: str | Path) -> str:
    """The ending of the file that a shell gave as standard input, if the system tells it."""
    if location != STANDARD_INPUT:
        return ""
    try:
        path = os.path.realpath(f"/dev/fd/{sys.stdin.fileno()}")
    except OSError:
        return ""
    return suffix_of(path)
