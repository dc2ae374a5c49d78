"""Keeps brackets and quotes in pairs. The model sees them, and writes them in the target's style.

A pair that it loses is put back around the matching words, as a pair of tags is.
"""

import re

from seq2rnn.text.lazy import lazy
from seq2rnn.text.segment import GAP, Edit, Mark, Segment

MAX_PAIRS = 10
"""In a sentence. Placing them takes time for each pair and word."""

_CLOSING = dict(zip("([（「『《【", ")]）」』》】", strict=True))
_QUOTES = '"“”„‟«»'
_ENCLOSER = lazy(re.compile, f"[{re.escape(''.join([*_CLOSING, *_CLOSING.values(), _QUOTES]))}]")
_QUOTE = lazy(re.compile, f"[{_QUOTES}「『《‹]")
_SINGLE_QUOTE = lazy(re.compile, rf"(?<![\w{GAP}])['‘’‚]|['‘’](?![\w{GAP}])")
_IN_BRACKETS = lazy(re.compile, r"[(（][^()（）]+[)）]")
_IN_QUOTES = lazy(
    re.compile, f"[{_QUOTES}][^{_QUOTES}]+[{_QUOTES}]|[「『《‹][^「『《‹」』》›]+[」』》›]"
)
_AFTER_A_WORD = lazy(re.compile, r"(?<=[\w,.!?])")


def note(segment: Segment) -> Segment:
    """Records each pair that stands between words, unlike the one in dog(s)."""
    text = segment.text
    if not _ENCLOSER.search(text):
        return segment
    marks = [
        Mark(*pair.span(), pair[0][0], pair[0][-1], (pair.start(), pair.end() - 1))
        for pair in (*_IN_BRACKETS.finditer(text), *_IN_QUOTES.finditer(text))
        if not _AFTER_A_WORD.match(text, pair.start())
    ]
    return segment._replace(enclosures=tuple(marks[:MAX_PAIRS]))


def mark_lost(source: Segment, output: str) -> Segment:
    """Makes marks of the source's pairs of each kind that the output has none of."""
    if not source.enclosures:
        return source
    kinds = [] if _IN_BRACKETS.search(output) else [_IN_BRACKETS]
    if not (_IN_QUOTES.search(output) or _SINGLE_QUOTE.search(output)):
        kinds.append(_IN_QUOTES)
    # A pair is gone from the text if it was part of some markup, such as a link's address.
    lost = [x for x in source.enclosures for y in kinds if y.fullmatch(source.text, x.start, x.end)]
    marks = sorted([*source.marks, *lost], key=lambda mark: mark.written_at)
    return source._replace(marks=tuple(marks), enclosures=tuple(lost))


def remove_lost(source: Segment) -> Segment:
    """Once those marks are placed, the output's text is compared with a source that lacks them."""
    offsets = sorted(n for mark in source.enclosures for n in (mark.start, mark.end - 1))
    return source.edited([Edit(n, n + 1, "") for n in offsets])


def remove_unpaired(output: Segment, source: Segment) -> Segment:
    """A source may lack a partner too, if that is in another sentence."""
    if _unpaired(source.text):
        return output
    return output.edited([Edit(n, n + 1, "") for n in _unpaired(output.text)])


def _unpaired(text: str) -> list[int]:
    """The offsets of the brackets and double quotes that have no partner."""
    opened: list[int] = []
    unpaired, quotes = [], []
    for sign in _ENCLOSER.finditer(text):
        if sign[0] in _QUOTES:
            quotes.append(sign.start())
        elif sign[0] in _CLOSING:
            opened.append(sign.start())
        elif opened and _CLOSING[text[opened[-1]]] == sign[0]:
            opened.pop()
        else:
            unpaired.append(sign.start())
    return sorted(unpaired + opened + (quotes[-1:] if len(quotes) % 2 else []))


def is_balanced(output: str, source: str) -> bool:
    """Quotes may change their style. A single one counts only if the source has a pair of them."""
    read, written = (len(_SINGLE_QUOTE.findall(x)) for x in (source, output))
    has_single_quotes = read > 0 and read % 2 == 0
    if has_single_quotes and written % 2:
        return False
    is_quoting = has_single_quotes or _QUOTE.search(source)
    if is_quoting and not (written or _QUOTE.search(output)):
        return False
    return len(_unpaired(output)) == len(_unpaired(source))
