"""Shares a translation out over the lines or the subtitles that its source was spread over."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
import regex

from seq2rnn.files.documents.units import Code, Content, Inline
from seq2rnn.text import coded
from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import UNSPACED

_CODE, _VALUE = "\0", "\1"  # These take the place of codes in a text, and cleaned text has neither.
_GAP = lazy(
    regex.compile,
    rf"(?<=[^ \0]\0*) (?=[ \0]*+[^ \0])"
    rf"|(?<=[{UNSPACED}、。，！？]\p{{M}}*)(?=[{UNSPACED}])(?!\p{{M}}|ー)",
)
_SENTENCE_END = lazy(
    regex.compile, r"\p{Sentence_Terminal}++(?=[\0\p{Pf}\p{Pe}\"']*+ )|[。！？]++(?=.)"
)
_CLAUSE_END = lazy(regex.compile, r"(?<=\p{Terminal_Punctuation}\0*)")
_CLAUSE_BONUS = 8
"""A gap after a comma or a full stop wins over one that is up to this many characters nearer."""


def is_wrap(piece: Inline) -> bool:
    return isinstance(piece, Code) and piece.kind in ("wrap", "cut")


def share_out(source: Content, translation: Content) -> Content:
    """The translation with the source's cuts, and with as many of its wraps as there is room for.

    If the words run out before the cuts do, the last ones are repeated, so no subtitle is empty.
    """
    starts = accumulate((len(_flat([piece])) for piece in source), initial=0)
    offsets = {x: n for n, x in zip(starts, source, strict=False) if is_wrap(x)}
    if not offsets:
        return translation
    text = _flat(translation)
    gaps = [match.span() for match in _GAP.finditer(text)]
    cuts = [wrap for wrap in offsets if _is_cut(wrap)]
    by_need = [*cuts, *(wrap for wrap in offsets if not _is_cut(wrap))]
    wraps = sorted(by_need[: len(gaps)], key=offsets.__getitem__)
    ideals = np.interp([offsets[x] for x in wraps], *_matching_ends(_flat(source), text)).tolist()
    codes = (piece for piece in translation if isinstance(piece, Code))
    pieces: list[Inline] = []
    position = 0
    for (start, end), wrap in zip(_choose(gaps, ideals, text), wraps, strict=True):
        pieces += [*_with_codes(text[position:start], codes), wrap]
        position = end
    last = list(_with_codes(text[position:], codes))
    pieces += last
    for cut in cuts[len(gaps) :]:
        pieces += [cut, *(piece for piece in last if isinstance(piece, str))]
    return pieces


def lacks_words(source: Content, translation: str) -> bool:
    """Whether `share_out` has to repeat words of this coded text."""
    cuts = sum(map(_is_cut, source))
    return cuts > 0 and cuts > len(_GAP.findall(coded.SIGN.sub(_CODE, translation)))


def _is_cut(piece: Inline) -> bool:
    return isinstance(piece, Code) and piece.kind == "cut"


def _flat(content: Content) -> str:
    signs = {"wrap": " ", "cut": " ", "value": _VALUE}
    return "".join(x if isinstance(x, str) else signs.get(x.kind, _CODE) for x in content)


def _with_codes(text: str, codes: Iterator[Code]) -> Iterator[Inline]:
    """The inverse of `_flat`."""
    for part in filter(None, regex.split(f"([{_CODE}{_VALUE}])", text)):
        yield next(codes) if part in (_CODE, _VALUE) else part


def _matching_ends(source: str, translation: str) -> tuple[list[int], list[int]]:
    """Offsets that match: the texts' ends, and their sentences' ends if they have equally many."""
    old, new = ([x.end() for x in _SENTENCE_END.finditer(text)] for text in (source, translation))
    if len(old) != len(new):
        old, new = [], []
    return [0, *old, len(source)], [0, *new, len(translation)]


def _choose(
    gaps: list[tuple[int, int]], ideals: list[float], text: str
) -> Iterator[tuple[int, int]]:
    """A gap near each ideal offset, in order. Each choice leaves enough gaps for the others."""
    first = 0
    for last, ideal in enumerate(ideals, len(gaps) - len(ideals)):
        nearest = bisect_left(gaps, (ideal,), first, last)
        near = range(max(first, nearest - _CLAUSE_BONUS), min(last, nearest + _CLAUSE_BONUS) + 1)
        costs = [_cost(text, gaps[n][0], ideal) for n in near]
        chosen = near[costs.index(min(costs))]
        yield gaps[chosen]
        first = chosen + 1


def _cost(text: str, offset: int, ideal: float) -> float:
    bonus = _CLAUSE_BONUS if _CLAUSE_END.match(text, offset) else 0
    return abs(offset - ideal) - bonus
