"""ICU's `plural` and `select`: a message is a span in its sentence, and its branches are texts."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from seq2rnn.text import coded
from seq2rnn.text.coded import VALUE, Anchor
from seq2rnn.text.segment import Edit, edited

_NUMBER = Anchor(VALUE, 0, "ICU's #")
_MESSAGE = "ICU message"
"""The name of an anchor that stands for a message. Its number is that of the message."""

_SELECTOR = r"\s*(?:offset:\s*\d+\s+)?=?[\w-]+\s*\{"
_SIGN = re.compile(
    rf"(?P<start>\{{\s*[\w.]+\s*,\s*(?:plural|selectordinal|select)\s*,{_SELECTOR})|\{{|\}}"
    "|(?<!&)#(?![A-Za-z]{3})"  # An entity, a hashtag or an address may hold this sign too.
)
_BRANCH_END = re.compile(rf"\}}(?:(?P<next>{_SELECTOR})|\s*\}})")


class Syntax(NamedTuple):
    """The range of `{n, plural, one {`, of `} other {`, of `}}` or of `#`."""

    start: int
    end: int
    kind: Literal["start", "next", "end", "number"]


def find_syntax(line: str) -> Iterator[Syntax]:
    in_branch: list[bool] = []  # For each brace that is open, whether it opened a branch.
    position = 0
    while match := _SIGN.search(line, position):
        position = match.end()
        if match[0] == "#":
            if in_branch[-1:] == [True]:
                yield Syntax(*match.span(), "number")
        elif match[0] != "}":
            in_branch.append(bool(match["start"]))
            if match["start"]:
                yield Syntax(*match.span(), "start")
        elif in_branch and in_branch.pop() and (end := _BRANCH_END.match(line, match.start())):
            if end["next"]:
                in_branch.append(True)
            position = end.end()
            yield Syntax(*end.span(), "next" if end["next"] else "end")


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
