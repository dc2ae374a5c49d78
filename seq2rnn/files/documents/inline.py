"""Cuts a unit's content into passages, each of which the text pipeline gets as coded text.

A translation comes back with each anchor once. All the rest of it is text, so a model can never
write markup into a document.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby

from seq2rnn.files.documents.units import Code, Content, Inline
from seq2rnn.files.documents.wrapping import is_wrap, share_out
from seq2rnn.text import coded
from seq2rnn.text.cleaning import clean
from seq2rnn.text.coded import Anchor
from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import has_letters

_LONGEST_INDEX = 6
"""A superscript or subscript of up to this many characters is not translated."""

_SIGNS = {"open": coded.OPEN, "close": coded.CLOSE, "value": coded.VALUE, "mark": coded.NOTE}
_TAG_NAME = lazy(re.compile, "[a-z]{1,10}")
_SPACES = lazy(re.compile, r"[ \t\r\n\f]+")
_NOT_IN_XML = lazy(re.compile, "[\ufffe\uffff]")


class _Hidden(Code):
    """Pieces that together are one mark, such as an empty pair of tags."""

    def __init__(self, pieces: Content) -> None:
        super().__init__("mark", ())
        self.pieces = pieces


class Passage:
    """A stretch of a unit that is translated as one line. A wrap reads as a space in it."""

    def __init__(self, pieces: Content) -> None:
        self.pieces = pieces
        anchors = dict(_anchors(pieces))
        self._codes = {anchor: code for code, anchor in anchors.items()}
        line = coded.compose(x if isinstance(x, str) else anchors.get(x, " ") for x in pieces)
        self.line = coded.carry(_SPACES.sub(" ", line), line)

    def translated(self, translation: str) -> Content:
        cleaned = clean(coded.carry(_NOT_IN_XML.sub("", translation), translation))
        if not cleaned or translation == self.line:
            return _unfold(self.pieces)
        pieces = [x if isinstance(x, str) else self._codes[x] for x in coded.decompose(cleaned)]
        return _unfold(share_out(self.pieces, merged(pieces)))


def arrange(content: Content, moves_codes: bool) -> list[Inline | Passage]:
    """The content as passages, and between them the pieces that stay where they are.

    Args:
        moves_codes: whether a passage may have anchors. If not, only wraps are inside passages.
    """
    pieces = _margins_apart(_with_hidden(content))
    partners = _pair_up(pieces)
    paired = {*partners, *partners.values()}

    def stays(number: int, piece: Inline) -> bool:
        if isinstance(piece, str) or is_wrap(piece):
            return False
        return not (moves_codes and (number in paired or piece.kind in ("value", "mark")))

    arranged: list[Inline | Passage] = []
    start = 0
    for end in [*(n for n, piece in enumerate(pieces) if stays(n, piece)), len(pieces)]:
        first, last = _trim(pieces, start, end, partners)
        if any(isinstance(x, str) and has_letters(x) for x in pieces[first:last]):
            arranged += [*_unfold(pieces[start:first]), Passage(pieces[first:last])]
            start = last
        arranged += _unfold(pieces[start : end + 1])
        start = end + 1
    return arranged


def _unfold(pieces: Content) -> list[Inline]:
    return [
        x for piece in pieces for x in (piece.pieces if isinstance(piece, _Hidden) else [piece])
    ]


def merged(content: Content) -> list[Inline]:
    """With no empty text, and no text right after other text."""
    merged: list[Inline] = []
    for is_text, group in groupby(filter(None, content), lambda piece: isinstance(piece, str)):
        pieces = list(group)
        merged += ["".join(map(str, pieces))] if is_text else pieces
    return merged


def _margins_apart(content: Content) -> list[Inline]:
    """Makes the spaces at each end of a text a piece of their own."""
    pieces: list[Inline] = []
    for piece in merged(content):
        has_words = isinstance(piece, str) and piece.strip()
        pieces += filter(None, str(piece).partition(has_words)) if has_words else [piece]
    return pieces


def _pair_up(pieces: Content) -> dict[int, int]:
    """The place of each pair's closing code, by that of its opening one.

    Pairs may overlap, as Word's bookmarks do, but no pair holds a break.
    """
    partners: dict[int, int] = {}
    opened: dict[str, list[int]] = defaultdict(list)
    for number, piece in enumerate(pieces):
        if isinstance(piece, str):
            continue
        if piece.kind == "open":
            opened[piece.name].append(number)
        elif piece.kind == "close" and opened[piece.name]:
            partners[opened[piece.name].pop()] = number
        elif piece.kind in ("close", "break"):
            opened.clear()
    return partners


def _with_hidden(content: Content) -> list[Inline]:
    """Makes a mark of each pair that is empty, or is a short superscript or subscript."""
    partners = _pair_up(content)
    sizes = (len(x) if isinstance(x, str) else x.kind in ("value", "wrap", "cut") for x in content)
    offsets = [0, *accumulate(sizes)]
    pieces: list[Inline] = []
    start = 0
    while start < len(content):
        piece, end = content[start], partners.get(start, start)
        is_index = isinstance(piece, Code) and piece.name in ("sup", "sub")
        longest = _LONGEST_INDEX if is_index else 0
        if end > start and offsets[end] - offsets[start] <= longest:
            piece, start = _Hidden(content[start : end + 1]), end
        pieces.append(piece)
        start += 1
    return pieces


def _trim(pieces: Content, start: int, end: int, partners: dict[int, int]) -> tuple[int, int]:
    """The range without the spaces and marks at its ends, and the pairs around all of it."""

    def is_margin(piece: Inline) -> bool:
        return piece.isspace() if isinstance(piece, str) else is_wrap(piece) or piece.kind == "mark"

    while start < end:
        if is_margin(pieces[start]):
            start += 1
        elif is_margin(pieces[end - 1]):
            end -= 1
        elif partners.get(start) == end - 1:
            start, end = start + 1, end - 1
        else:
            break
    return start, end


def _anchors(pieces: Content) -> Iterator[tuple[Code, Anchor]]:
    """Each code's anchor. A wrap has none."""
    openings = {closing: opening for opening, closing in _pair_up(pieces).items()}
    for number, code in enumerate(pieces):
        if isinstance(code, Code) and not is_wrap(code):
            sign = coded.EMPTY if code.kind == "value" and code.name else _SIGNS[code.kind]
            name = code.name if _TAG_NAME.fullmatch(code.name) else "g"
            yield code, Anchor(sign, openings.get(number, number), name)
