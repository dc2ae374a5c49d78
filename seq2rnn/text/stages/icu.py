"""ICU's `plural` and `select`: a message is a span in its sentence, and its branches are texts."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

STAND_IN = "\ufdd0"
"""Marks a placeholder of our own. Unicode keeps this character for a program's internal use."""

_SELECTOR = r"\s*(?:offset:\s*\d+\s+)?=?[\w-]+\s*\{"
_SIGN = re.compile(
    rf"(?P<start>\{{\s*[\w.]+\s*,\s*(?:plural|selectordinal|select)\s*,{_SELECTOR})|\{{|\}}"
    "|(?<!&)#(?![A-Za-z]{3})"  # An entity, a hashtag or an address may hold this sign too.
)
_BRANCH_END = re.compile(rf"\}}(?:(?P<next>{_SELECTOR})|\s*\}})")
_PLACEHOLDER = re.compile(rf"\{{{STAND_IN}(\d*)\}}")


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
    messages: list[tuple[int, int]] = []
    for start, end, kind in find_syntax(text):
        if kind == "start":
            starts.append(start)
        elif kind == "end":
            opening = starts.pop()
            while messages and messages[-1][0] > opening:  # Those are inside this one.
                messages.pop()
            messages.append((opening, end))
    parts, position = [], 0
    for start, end in messages:
        parts += [text[position:start], "x" * (end - start)]
        position = end
    return "".join(parts) + text[position:]


def set_aside(line: str, masked: str) -> list[str]:
    """Each message, the innermost first, and then the line. Placeholders stand for what is inside.

    Args:
        masked: the line without its markup, in which no syntax counts.
    """
    messages: list[str] = []
    unfinished: list[list[str]] = [[]]
    position = 0
    for start, end, kind in find_syntax(masked):
        unfinished[-1].append(line[position:start])
        if kind == "start":
            unfinished.append([])
        unfinished[-1].append(f"{{{STAND_IN}}}" if kind == "number" else line[start:end])
        if kind == "end":
            messages.append("".join(unfinished.pop()))
            unfinished[-1].append(f"{{{STAND_IN}{len(messages) - 1}}}")
        position = end
    is_sound = len(unfinished) == 1 and STAND_IN not in line
    return [*messages, "".join(unfinished[0]) + line[position:]] if is_sound else [line]


def restore(parts: list[str]) -> str:
    """The inverse of `set_aside`, for the translations of its parts."""
    messages: dict[str, str] = {}
    for number, part in enumerate(parts):
        messages[str(number)] = _PLACEHOLDER.sub(
            lambda x: messages.pop(x[1]) if x[1] else "#", part
        )
    return messages[str(len(parts) - 1)]
