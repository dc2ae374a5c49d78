"""Numbers, URLs and e-mail addresses, which are copied and not translated.

A small model cannot spell out a string that it never saw. So each literal is swapped for a slot,
a single piece that the model learns to carry over, and is put back into the translation.

The patterns mean the same to Python and to RE2, which repeats all this inside an export.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from seq2rnn.text.cleaning import Pair

Kind = Literal["emails", "urls", "decimals", "numbers"]

SLOTS = "\x01\x02\x03\x04\x05\x06\x07\x08"
"""Cleaned text has no control characters, and a tokenizer has a byte piece for each."""
FINAL_MARKS = '[.!?。！？।؟"“”»]{0,4}$'
"""What stays behind a literal that is added to a translation."""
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
_SIGN = re.compile(r"[0-9@]|\.[a-z]|://|[Ww]{3}\.")  # Every literal has one. Most lines have none.

FEWEST_TO_JUDGE = 50
LEAST_SHARE_COPIED = 0.25


class Literals:
    """Finds the literals of some kinds."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.pattern = "|".join(PATTERNS[kind] for kind in kinds)
        self._regex = re.compile(self.pattern, re.ASCII)

    def hide(self, text: str) -> tuple[str, list[str]]:
        """The text with slots for its first literals, in order, and those literals."""
        literals: list[str] = []
        for slot in SLOTS if self.pattern and _SIGN.search(text) else "":
            if not (match := self._regex.search(text)):
                break
            literals.append(match[0])
            text = text[: match.start()] + slot + text[match.end() :]
        return text, literals

    def hide_shared(self, pair: Pair) -> Pair:
        """The pair with slots for the literals that both of its sides have."""
        source, literals = self.hide(pair.source)
        if not literals:
            return pair
        unmatched = dict(zip(SLOTS, literals, strict=False))

        def swap(match: re.Match) -> str:
            slot = next((slot for slot, text in unmatched.items() if text == match[0]), match[0])
            unmatched.pop(slot, None)
            return slot

        target = self._regex.sub(swap, pair.target)
        return Pair(source.translate(str.maketrans(unmatched)), target)


def restore(text: str, literals: Sequence[str]) -> str:
    """Puts each literal in once: at its slot's first place, or failing that at the end.

    Slots that are left over go with the next `clean`.
    """
    for _ in range(2 if literals else 0):  # One pass parts every other pair.
        text = re.sub(NEIGHBOURS, r"\1 \2", text)
    for slot, literal in zip(SLOTS, literals, strict=False):
        if slot not in text:
            text = re.sub(FINAL_MARKS, rf" {slot}\g<0>", text, count=1)
        text = text.replace(slot, literal, 1)
    return text


def copied_kinds(pairs: Sequence[Pair]) -> list[Kind]:
    """Every kind but those that a corpus mostly rewrites, such as 1.5 into 1,5 or 15 into ১৫."""
    kinds = []
    for kind in PATTERNS:
        find, copied = Literals([kind]), Counter[bool]()
        for source, target in pairs[:: len(pairs) // 50_000 + 1]:
            copied.update(literal in target for literal in find.hide(source)[1])
        if copied.total() < FEWEST_TO_JUDGE or copied[True] >= LEAST_SHARE_COPIED * copied.total():
            kinds.append(kind)
    return kinds
