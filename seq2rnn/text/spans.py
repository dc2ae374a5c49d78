"""Numbers, URLs and e-mail addresses, which are copied and not translated.

A small model cannot spell out a string that it never saw. So each such span is swapped for a slot,
a single piece that the model learns to carry over, and is put back into the translation.

The patterns mean the same to Python and to RE2, which repeats all this inside an export.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from seq2rnn.text.segment import Pair, Segment

Kind = Literal["emails", "urls", "decimals", "numbers"]

SLOTS = "\x01\x02\x03\x04\x05\x06\x07\x08"
"""Cleaned text has no control characters, and a tokenizer has a byte piece for each."""
FINAL_MARKS = '[.!?。！？।؟"“”»]{0,4}$'
"""What stays behind a span that is added to a translation."""
NEIGHBOURS = f"([{SLOTS}])([{SLOTS}])"
"""Two slots that a space must part, or 5 and 10 would read as 510."""

_LETTER = "A-Za-z0-9\xc0-\u052f\u1e00-\u1eff"  # Latin, Greek and Cyrillic
_INNER, _LAST = rf"[{_LETTER}!#-'*-;=?@\[\]_~]", f"[{_LETTER}#%&+/=_~-]"
_BRACKETED = rf"\({_INNER}*\)"
_REST = f"(?:{_INNER}|{_BRACKETED})*(?:{_LAST}|{_BRACKETED})"
_LABEL = f"[{_LETTER}-]{{1,63}}"
# Shorter labels would take in abbreviations, such as the French p.ex.
_DOMAIN = rf"[{_LETTER}-]{{3,63}}\.(?:co\.)?(?:com|org|net|edu|gov|info|[a-z][a-z])\b"
PATTERNS: dict[Kind, str] = {
    "emails": rf"[{_LETTER}][{_LETTER}.'_%+-]{{0,63}}@{_LABEL}(?:\.{_LABEL})+",
    "urls": rf"(?:[A-Za-z]{{2,8}}://|\b[Ww]{{3}}\.){_REST}"
    rf"|(?:{_LABEL}\.){{0,3}}{_DOMAIN}(?:[/:?#]{_REST})?",
    "decimals": "[0-9]+(?:[.,][0-9]+)+|[0-9]{1,3}(?:[ \xa0\u202f][0-9]{3})+\\b(?:[.,][0-9]+)?",
    "numbers": "[0-9]+(?:[:/-][0-9]+)*",
}
_SIGN = re.compile(r"[0-9@]|\.[a-z]|://|[Ww]{3}\.")  # Every span has one. Most lines have none.

FEWEST_TO_JUDGE = 50
LEAST_SHARE_COPIED = 0.25


class SpanFinder:
    """Finds the spans of some kinds."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.pattern = "|".join(PATTERNS[kind] for kind in kinds)
        self._regex = re.compile(self.pattern, re.ASCII)

    def protect(self, segment: Segment) -> Segment:
        """Replaces the first spans with slots, in order."""
        text, spans = segment.text, []
        for slot in SLOTS if self.pattern and _SIGN.search(text) else "":
            if not (match := self._regex.search(text)):
                break
            spans.append(match[0])
            text = text[: match.start()] + slot + text[match.end() :]
        return segment._replace(text=text, spans=tuple(spans))

    def protect_pair(self, pair: Pair) -> Pair:
        """Replaces the spans that both sides have with the same slots."""
        source, spans, _ = self.protect(Segment(pair.source))
        if not spans:
            return pair
        unmatched = dict(zip(SLOTS, spans, strict=False))

        def swap(match: re.Match) -> str:
            slot = next((slot for slot, text in unmatched.items() if text == match[0]), match[0])
            unmatched.pop(slot, None)
            return slot

        target = self._regex.sub(swap, pair.target)
        return Pair(source.translate(str.maketrans(unmatched)), target)


def restore(segment: Segment) -> Segment:
    """Puts each span in once: where its slot first stands, or else at the end.

    Slots that are left over are removed by the next `clean`.
    """
    text = segment.text
    for _ in range(2 if segment.spans else 0):  # One pass separates every other pair.
        text = re.sub(NEIGHBOURS, r"\1 \2", text)
    for slot, span in zip(SLOTS, segment.spans, strict=False):
        if slot not in text:
            text = re.sub(FINAL_MARKS, rf" {slot}\g<0>", text, count=1)
        text = text.replace(slot, span, 1)
    return segment._replace(text=text)


def copied_kinds(pairs: Sequence[Pair]) -> list[Kind]:
    """Every kind but those that a corpus mostly rewrites, such as 1.5 into 1,5 or 15 into ১৫."""
    kinds = []
    for kind in PATTERNS:
        find, copied = SpanFinder([kind]), Counter[bool]()
        for source, target in pairs[:: len(pairs) // 50_000 + 1]:
            copied.update(span in target for span in find.protect(Segment(source)).spans)
        if copied.total() < FEWEST_TO_JUDGE or copied[True] >= LEAST_SHARE_COPIED * copied.total():
            kinds.append(kind)
    return kinds
