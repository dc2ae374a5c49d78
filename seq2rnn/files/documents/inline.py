"""Turns a unit's content into lines for the text pipeline, and their translations into content.

A code travels as a stand-in that the pipeline knows: a tag, a placeholder or a footnote's mark.
Whatever else comes back is text, so a model can never write markup into a document.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, count, groupby

from seq2rnn.files.documents.units import Code, Content, Piece
from seq2rnn.files.documents.wrapping import is_wrap, share_out
from seq2rnn.text.cleaning import clean
from seq2rnn.text.scripts import has_letters

_LONGEST_INDEX = 6
"""A superscript or subscript of up to this many characters is not translated."""

STAND_IN = re.compile(r'(<sup>x\d+</sup>|\[X\d+X\]|<[a-z]\w* id="\d+"/?>|</[a-z]\w*>)')
_TAG_NAME = re.compile("[a-z]{1,10}")
_SPACES = re.compile(r"[ \t\r\n\f]+")


class _Hidden(Code):
    """Pieces that together are one mark, such as an empty pair of tags."""

    def __init__(self, pieces: Content) -> None:
        super().__init__("mark", ())
        self.pieces = pieces


class Segment:
    """A stretch of a unit that is translated as one line. Its pairs of codes nest."""

    def __init__(self, pieces: Content) -> None:
        self.pieces = pieces
        self._stand_ins = dict(_stand_ins(pieces))
        words = (x if isinstance(x, str) else self._stand_ins.get(x, " ") for x in pieces)
        self.line = _SPACES.sub(" ", "".join(words))

    def read(self, translation: str) -> Content | None:
        """The translated content, or None if its codes are not each there once, and nested."""
        cleaned = clean(translation.replace("\ufffe", "").replace("\uffff", ""))  # XML has neither.
        if not cleaned or translation == self.line:
            return unfold(self.pieces)
        codes = {stand_in: code for code, stand_in in self._stand_ins.items()}
        closings = {self.pieces[a]: self.pieces[b] for a, b in _pair_up(self.pieces).items()}
        pieces: list[Piece] = []
        waiting: list[Code] = []
        for text in filter(None, STAND_IN.split(cleaned)):
            code = codes.get(text)
            if code and code.kind == "close":
                if not waiting or self._stand_ins[code := waiting.pop()] != text:
                    return None
            elif isinstance(closing := closings.get(code or ""), Code):
                waiting.append(closing)
            pieces.append(code or text)
        if Counter(x for x in pieces if isinstance(x, Code)) != Counter(self._stand_ins.keys()):
            return None
        shared = share_out(self.pieces, merged(pieces))
        return shared and unfold(shared)


def arrange(content: Content, piecemeal: bool = False) -> list[Piece | Segment]:
    """The content as segments, and between them the pieces that stay where they are.

    Args:
        piecemeal: whether every code stays where it is, so that no segment has one.
    """
    pieces = _margins_apart(content if piecemeal else _with_hidden(content))
    partners = {} if piecemeal else _pair_up(pieces)
    paired = {*partners, *partners.values()}
    breaks = [
        n
        for n, x in enumerate(pieces)
        if isinstance(x, Code)
        and (piecemeal or (x.kind in ("open", "close", "break") and n not in paired))
    ]
    arranged: list[Piece | Segment] = []
    start = 0
    for end in [*breaks, len(pieces)]:
        first, last = _trim(pieces, start, end, partners)
        if any(isinstance(x, str) and has_letters(x) for x in pieces[first:last]):
            arranged += [*unfold(pieces[start:first]), Segment(pieces[first:last])]
            start = last
        arranged += unfold(pieces[start : end + 1])
        start = end + 1
    return arranged


def without_codes(line: str) -> str:
    """The line without its tags and marks, and with a word for each value."""
    return STAND_IN.sub(lambda match: "x" * match[0].endswith(("]", "/>")), line)


def unfold(pieces: Content) -> list[Piece]:
    return [
        x for piece in pieces for x in (piece.pieces if isinstance(piece, _Hidden) else [piece])
    ]


def merged(content: Content) -> list[Piece]:
    """With no empty text, and no text right after other text."""
    merged: list[Piece] = []
    for is_text, group in groupby(filter(None, content), lambda piece: isinstance(piece, str)):
        pieces = list(group)
        merged += ["".join(map(str, pieces))] if is_text else pieces
    return merged


def _margins_apart(content: Content) -> list[Piece]:
    """Makes the spaces at each end of a text a piece of their own."""
    pieces: list[Piece] = []
    for piece in merged(content):
        has_words = isinstance(piece, str) and piece.strip()
        pieces += filter(None, str(piece).partition(has_words)) if has_words else [piece]
    return pieces


def _pair_up(pieces: Content) -> dict[int, int]:
    """The place of each pair's closing code, by that of its opening one. No pair holds a break."""
    partners: dict[int, int] = {}
    opened: list[tuple[int, str]] = []
    for number, piece in enumerate(pieces):
        if isinstance(piece, str):
            continue
        if piece.kind == "open":
            opened.append((number, piece.name))
        elif piece.kind == "close" and opened and opened[-1][1] == piece.name:
            partners[opened.pop()[0]] = number
        elif piece.kind in ("close", "break"):
            opened.clear()
    return partners


def _with_hidden(content: Content) -> list[Piece]:
    """Makes a mark of each pair that is empty, or is a short superscript or subscript."""
    partners = _pair_up(content)
    sizes = (len(x) if isinstance(x, str) else x.kind in ("value", "wrap", "cut") for x in content)
    offsets = [0, *accumulate(sizes)]
    pieces: list[Piece] = []
    start = 0
    while start < len(content):
        piece, end = content[start], partners.get(start, start)
        is_index = isinstance(piece, Code) and piece.name in ("sup", "sub")
        if end > start and offsets[end] - offsets[start] <= _LONGEST_INDEX * is_index:
            piece, start = _Hidden(content[start : end + 1]), end
        pieces.append(piece)
        start += 1
    return pieces


def _trim(pieces: Content, start: int, end: int, partners: dict[int, int]) -> tuple[int, int]:
    """The range without the spaces and marks at its ends, and the pairs around all of it."""

    def is_margin(piece: Piece) -> bool:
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


def _stand_ins(pieces: Content) -> Iterator[tuple[Code, str]]:
    """Each code's stand-in, which is none that the text has by chance. A wrap has none.

    A tag keeps its name where it can, so that a translation memory with that tag matches.
    """
    taken = {*STAND_IN.findall("".join(x for x in pieces if isinstance(x, str)))}
    numbers = count(1)
    closings: list[str] = []
    for code in (x for x in pieces if isinstance(x, Code) and not is_wrap(x)):
        if code.kind == "close":
            yield code, closings.pop()
            continue
        name = code.name if _TAG_NAME.fullmatch(code.name) else "g"
        while not taken.isdisjoint(forms := _forms(code, name, number := next(numbers))):
            name = f"g{number}"
        closings += forms[1:]
        yield code, forms[0]


def _forms(code: Code, name: str, number: int) -> list[str]:
    if code.kind == "open":
        return [f'<{name} id="{number}">', f"</{name}>"]
    if code.kind == "mark":
        return [f"<sup>x{number}</sup>"]
    return [f'<x id="{number}"/>' if code.name else f"[X{number}X]"]
