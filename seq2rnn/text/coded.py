"""Coded text: a line of a document, with an anchor in the place of each piece of its markup.

An anchor takes up one character of the text, its sign. Signs are control characters, so neither
cleaned text nor a model's output can hold one. The stages cut and join coded text as they do any
string, and `deal` and `carry` then give the anchors to the new strings.
"""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple, Self

from seq2rnn.text.lazy import lazy

OPEN, CLOSE = "\x0e", "\x0f"
"""A pair, such as a link. It goes around the words that translate those which it encloses."""
EMPTY = "\x10"
"""A tag that stands alone. The model places it, but it keeps its order among the other tags."""
VALUE = "\x11"
"""It reads as a word, as a variable does, and the model places it."""
NOTE = "\x12"
"""It is hidden from the model and follows its word, as a footnote's number does."""

TAGS = OPEN + CLOSE + EMPTY
SIGN = lazy(re.compile, f"[{TAGS}{VALUE}{NOTE}]")


class Anchor(NamedTuple):
    sign: str
    number: int
    """The two anchors of a pair have the same number."""
    name: str = ""
    """A tag's name, such as `b`. A translation memory's entry matches if its tag has that name."""

    def __str__(self) -> str:
        """How a corpus or a translation memory would have written such a code."""
        tags = {OPEN: f"<{self.name}>", CLOSE: f"</{self.name}>", EMPTY: f"<{self.name} />"}
        return {**tags, VALUE: "{0}", NOTE: "<sup>1</sup>"}[self.sign]


class CodedText(str):
    """A string that knows the anchor for each of its signs."""

    anchors: tuple[Anchor, ...]

    def __new__(cls, text: str, anchors: Iterable[Anchor] = ()) -> Self:
        coded = super().__new__(cls, text)
        coded.anchors = tuple(anchors)
        assert SIGN.findall(text) == [anchor.sign for anchor in coded.anchors]
        return coded

    def __getnewargs__(self) -> tuple:
        return str(self), self.anchors

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True and self.anchors == anchors_of(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def anchors_of(text: object) -> tuple[Anchor, ...]:
    return text.anchors if isinstance(text, CodedText) else ()


def compose(pieces: Iterable[str | Anchor]) -> CodedText:
    """Joins texts and anchors. A sign that a plain string has by chance becomes a space."""
    texts, anchors = [], []
    for piece in pieces:
        if isinstance(piece, Anchor):
            texts.append(piece.sign)
            anchors.append(piece)
        else:
            texts.append(piece if isinstance(piece, CodedText) else SIGN.sub(" ", piece))
            anchors += anchors_of(piece)
    return CodedText("".join(texts), anchors)


def decompose(text: str) -> list[str | Anchor]:
    """The inverse of `compose`. Texts, which may be empty, alternate with anchors."""
    first, *others = SIGN.split(text) if anchors_of(text) else [str(text)]
    pieces: list[str | Anchor] = [first]
    for anchor, following in zip(anchors_of(text), others, strict=True):
        pieces += [anchor, following]
    return pieces


def deal(whole: str, parts: Iterable[str]) -> list[str]:
    """Gives the anchors of a text to the parts that it was cut into, which are in order."""
    if not isinstance(whole, CodedText):
        return list(parts)
    anchors = iter(whole.anchors)
    return [CodedText(part, islice(anchors, len(SIGN.findall(part)))) for part in parts]


def carry(text: str, *parts: str) -> str:
    """Gives a text the anchors of the parts that it was made from, which are in order."""
    coded = [part for part in parts if isinstance(part, CodedText)]
    return CodedText(text, (x for part in coded for x in part.anchors)) if coded else text


def join(*parts: str) -> str:
    is_coded = any(isinstance(part, CodedText) for part in parts)
    return compose(parts) if is_coded else "".join(parts)


def between_anchors(change: Callable[[str], str], text: str) -> CodedText:
    """Changes each stretch of the text that has no anchor."""
    return compose(x if isinstance(x, Anchor) else change(x) for x in decompose(text))


def as_written(text: str) -> str:
    """The text in a form to compare with plain lines. No translation is read back from it."""
    return "".join(map(str, decompose(text)))


def with_pairs_like(text: str, source: str) -> str | None:
    """Makes the source's pairs nest in a text that has its anchors in some order, if they can.

    An order that is the source's own stays. In any other, a closing ends the innermost open pair.
    """
    if _pairs(text) == _pairs(source):
        return text
    anchors, opened = [], []
    for anchor in anchors_of(text):
        if anchor.sign == OPEN:
            opened.append(anchor)
        elif anchor.sign == CLOSE:
            if not opened or opened[-1].name != anchor.name:
                return None
            anchor = opened.pop()._replace(sign=CLOSE)
        anchors.append(anchor)
    return (
        CodedText(text, anchors)
        if sorted(anchors) == sorted(anchors_of(source)) and not opened
        else None
    )


def _pairs(text: str) -> list[Anchor]:
    return [anchor for anchor in anchors_of(text) if anchor.sign in (OPEN, CLOSE)]


def has_half_a_pair(text: str) -> bool:
    opened = {anchor.number for anchor in anchors_of(text) if anchor.sign == OPEN}
    return opened != {anchor.number for anchor in anchors_of(text) if anchor.sign == CLOSE}
