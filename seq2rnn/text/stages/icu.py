"""ICU's `plural` and `select`: a message is a span in its sentence, and its branches are texts.

Java's `choice` and MediaWiki's `{{PLURAL:…}}` are dialects of the same.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from seq2rnn.text import coded
from seq2rnn.text.coded import VALUE, Anchor
from seq2rnn.text.lazy import lazy
from seq2rnn.text.segment import Edit, edited

_NUMBER = Anchor(VALUE, 0, "ICU's #")
_MESSAGE = "ICU message"
"""The name of an anchor that stands for a message. Its number is that of the message."""

_SELECTOR = r"\s*(?:offset:\s*\d+\s+)?=?[\w.-]+\s*\{"
_LIMIT = r"\s*[-\d.∞]+[#<≤]"
_ARGUMENT = r"\{\s*[\w.]+\s*,\s*"
_SIGN = lazy(
    re.compile,
    rf"(?P<icu>{_ARGUMENT}(?:plural|selectordinal|select)\s*,{_SELECTOR})"
    rf"|(?P<choice>{_ARGUMENT}choice\s*,{_LIMIT})"
    r"|(?P<wiki>\{\{(?i:plural|gender):[^{}|]*\|(?:\d+=)?)"
    r"|[{}|]|\[\[[^\[\]]*\]\]"  # The bar in a wiki's link ends no branch.
    "|(?<!&)#(?![A-Za-z]{3})",  # An entity, a hashtag or an address may hold this sign too.
)
_BRANCH_ENDS = {
    "icu": re.compile(rf"\}}(?:(?P<next>{_SELECTOR})|\s*\}})"),
    "choice": re.compile(rf"(?P<next>\|{_LIMIT})|\}}"),
    "wiki": re.compile(r"(?P<next>\|(?:\d+=)?)|\}\}"),
}


class Syntax(NamedTuple):
    """The range of `{n, plural, one {`, of `} other {`, of `}}` or of `#`."""

    start: int
    end: int
    kind: Literal["start", "next", "end", "number"]


def find_syntax(line: str) -> Iterator[Syntax]:
    opened: list[str | None] = []  # For each brace that is open, the dialect of its branch, if any.
    position = 0
    while match := _SIGN.search(line, position):
        position, dialect = match.end(), opened[-1] if opened else None
        if match[0][0] == "{":
            opened.append(match.lastgroup)
            if match.lastgroup:
                yield Syntax(*match.span(), "start")
        elif match[0] == "#" and dialect == "icu":
            yield Syntax(*match.span(), "number")
        elif dialect and (end := _BRANCH_ENDS[dialect].match(line, match.start())):
            if not end["next"]:
                opened.pop()
            position = end.end()
            yield Syntax(*end.span(), "next" if end["next"] else "end")
        elif match[0] == "}" and opened:
            opened.pop()


def mask_messages(text: str) -> str:
    """Writes an `x` for each character of a message. One that is never closed stays as it is."""
    starts: list[int] = []
    messages: list[Syntax] = []
    for start, end, kind in find_syntax(text):
        if kind == "start":
            starts.append(start)
        elif kind == "end":
            opening = starts.pop()
            while messages and messages[-1].start > opening:  # Those are inside this one.
                messages.pop()
            messages.append(Syntax(opening, end, kind))
    return mask(text, messages)


def mask(text: str, ranges: list[Syntax]) -> str:
    """Writes an `x` for each character of the ranges."""
    return edited(text, (Edit(start, end, "x" * (end - start)) for start, end, _ in ranges))


def set_aside(line: str, masked: str) -> list[str]:
    """Each message, the innermost first, and then the line. Anchors stand for what is inside.

    Args:
        masked: the line without its markup, in which no syntax counts.
    """
    if not (syntax := list(find_syntax(masked))):
        return [line]
    cuts = [0, *(offset for start, end, _ in syntax for offset in (start, end)), len(line)]
    first, *others = coded.deal(line, (line[start:end] for start, end in pairwise(cuts)))
    messages: list[str] = []
    unfinished: list[list[str | Anchor]] = [[first]]
    for (_, _, kind), written, following in zip(syntax, others[::2], others[1::2], strict=True):
        if kind == "start":
            unfinished.append([])
        unfinished[-1].append(_NUMBER if kind == "number" else written)
        if kind == "end":
            messages.append(coded.compose(unfinished.pop()))
            unfinished[-1].append(Anchor(VALUE, len(messages) - 1, _MESSAGE))
        unfinished[-1].append(following)
    if len(unfinished) > 1 or any(map(coded.has_half_a_pair, messages)):
        return [line]
    return [*messages, coded.compose(unfinished[0])]


def restore(parts: list[str]) -> str:
    """The inverse of `set_aside`, for the translations of its parts."""
    messages: list[str] = []

    def spell(piece: str | Anchor) -> str | Anchor:
        if isinstance(piece, Anchor) and piece.name == _MESSAGE:
            return messages[piece.number]
        return "#" if piece == _NUMBER else piece

    for part in parts:
        messages.append(coded.compose(map(spell, coded.decompose(part))))
    return messages[-1] if coded.anchors_of(messages[-1]) else str(messages[-1])
