"""Reads the tags inside a subtitle as codes, and writes a translation with them."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from seq2rnn.files.documents.formats.html.syntax import unescape
from seq2rnn.files.documents.units import Code, Content, Inline, spell
from seq2rnn.text.scripts import has_letters

SETTING = r"\{\\[^{}]*\}|\{[A-Za-z]:[^{}]*\}|</?v(?:[ .][^<>]*)?>"
"""A position or a voice, which holds for the whole cue."""
TIMESTAMP = r"<[\d:.]+>(?:<c>)?"
"""The time of the next word. YouTube also puts that word between <c> and </c>."""
_TIMED_WORD = re.compile(r"(<[\d:.]+><c>[^<\r\n]*+)(?:</c>)?")
_MARKUP = re.compile(
    rf"""(?P<open> <(?!v\b|rt>)[A-Za-z]++(?:[ .][^<>]*+)?> | \{{(?:[ibus]|\\[ibus]1)\}} )
    | (?P<close> </(?!v>)[A-Za-z]++> | \{{(?:/[ibus]|\\[ibus]0)\}} )
    | (?P<mark> <rt>[^<>]*+(?:</rt>)? )
    | (?P<line> (?<![ \t])[ \t]*+(?:[\r\n]\s*+|\\N)(?:{TIMESTAMP}[ ]?)? )
    | (?P<time> [ ]?(?:{TIMESTAMP}[ ]?)++ )
    | (?P<space> (?:\\h)++ )
    | {SETTING}""",
    re.VERBOSE,
)
_PLAIN = {"line": "\n", "space": " "}


def plain_lines(text: str) -> list[str]:
    def plain(match: re.Match[str]) -> str:
        return " " if match["time"] and " " in match[0] else _PLAIN.get(match.lastgroup or "", "")

    return [line.strip() for line in _MARKUP.sub(plain, text).split("\n")]


def without_timestamps(text: str) -> str:
    return re.sub(TIMESTAMP, "", _TIMED_WORD.sub(r"\1", text))


def read(text: str, is_vtt: bool, is_wrapped: Callable[[str, str], bool]) -> Iterator[Inline]:
    """A closing tag has the name of its opening one, which is all of that tag.

    Args:
        is_wrapped: tells whether a line's sentence goes on in the next line.
    """
    text = _TIMED_WORD.sub(r"\1", text)
    wrapped = (is_wrapped(*lines) for lines in pairwise(plain_lines(text)))
    opened: list[Code] = []
    pieces: list[Inline] = []
    position = 0
    for match in _MARKUP.finditer(text):
        code = Code("mark" if match["mark"] else "break", [match[0]])
        if match["space"] or (match["line"] and next(wrapped)):
            code.kind = "wrap"
        elif match["open"]:
            opened.append(code)
        elif match["close"] and opened:
            opening = opened.pop()
            opening.kind, code.kind = "open", "close"
            opening.name = code.name = spell([opening]).strip("<>")
        pieces += [text[position : match.start()], _timestamp(match) if match["time"] else code]
        position = match.end()
    for piece in filter(None, [*pieces, text[position:]]):
        yield unescape(piece) if is_vtt and isinstance(piece, str) else piece


def _timestamp(match: re.Match[str]) -> Inline:
    """Times must increase, and wraps keep their order. A syllable's time fits no translation."""
    if " " in match[0]:
        return Code("wrap", [match[0]])
    before, after = match.string[match.start() - 1], match.string[match.end() : match.end() + 1]
    return "" if has_letters(before) and has_letters(after) else Code("wrap", [" ", match[0]])


def write(is_vtt: bool, content: Content) -> str:
    """A style ends with its cue, so one that goes on is closed, and opened again in the next.

    A cut has three parts: the ellipsis before the gap, the gap, and the ellipsis after it.
    """
    pieces: list[Inline] = []
    opened: list[Code] = []
    closings = {x.name: x for x in content if isinstance(x, Code) and x.kind == "close"}
    for piece in content:
        kind = piece.kind if isinstance(piece, Code) else "text"
        if isinstance(piece, Code) and kind == "cut":
            end, gap, start = (Code("break", [part]) for part in piece.parts)
            pieces += [end, *(closings[x.name] for x in reversed(opened)), gap, *opened, start]
            continue
        pieces.append(piece)
        if isinstance(piece, Code) and kind == "open":
            opened.append(piece)
        elif kind == "close":
            opened.pop()
    return _TIMED_WORD.sub(r"\1</c>", spell(pieces, _escape_webvtt if is_vtt else _escape_subrip))


def _escape_webvtt(text: str) -> str:
    return html.escape(text, quote=False)


def _escape_subrip(text: str) -> str:
    """SubRip has no escapes, so what would be read as markup gets signs that look much the same."""
    text = re.sub(r"<(?=[/A-Za-z])([^<>]*)>", r"‹\1›", text.replace("-->", "→"))
    return re.sub(r"\{(?=\\|[A-Za-z]:|/?[ibus]\})", "｛", text)
