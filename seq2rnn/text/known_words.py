"""The words that a model has seen, stored so that they can be looked up but not read.

A word is kept only as a short hash. About one in 16 million strings has any given hash, so every
hash stands for countless words, and nothing records how often or where a word occurred.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from pydantic import RootModel

from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import caseless

HASHES = 1 << 24
"""With 10,000 known words, one unknown word in 1,700 is taken for a known one."""
HASHED_BYTES, PRIME = 64, 1_618_033_999
_LAST_RUN = lazy(re.compile, r"(.)\1+$")


class KnownWords(RootModel[dict[str, list[int]]], frozen=True):
    """The words' hashes, grouped by the cases that a word was seen in, such as `a Aa`."""

    @classmethod
    def of(cls, forms: Iterable[str]) -> "KnownWords":
        """Of several forms of one word, the first is its usual form."""
        cases = defaultdict(list)
        for form in forms:
            cases[hash_of(form)].append(case_of(form))
        return cls._grouped(cases)

    def cases(self, word: str) -> list[str]:
        """The cases that the word is known in, the usual one first. An unknown word has none."""
        return self._cases.get(hash_of(word), [])

    def merged(self, other: "KnownWords") -> "KnownWords":
        """A word that both know keeps the usual case that it has here."""
        ours, theirs = self._cases, other._cases
        return self._grouped({x: ours.get(x, []) + theirs.get(x, []) for x in ours | theirs})

    @classmethod
    def _grouped(cls, cases: Mapping[int, list[str]]) -> "KnownWords":
        groups = defaultdict(list)
        for hashed in sorted(cases):
            groups[" ".join(dict.fromkeys(cases[hashed]))].append(hashed)
        return cls(dict(groups))

    @cached_property
    def _cases(self) -> dict[int, list[str]]:
        cases: dict[int, list[str]] = {}
        for group, hashes in self.root.items():
            cases |= dict.fromkeys(hashes, group.split())
        return cases


def case_of(word: str) -> str:
    """`A` for each capital and `a` for any other letter. The last sign stands for all the rest.

    So "dog" is `a`, "Anna" is `Aa`, "TV" is `A` and "iPhone" is `aAa`.
    """
    if word == word.lower():
        return "a"
    return _LAST_RUN.sub(r"\1", "".join("a" if x == x.lower() else "A" for x in word))


def in_case(word: str, case: str) -> str:
    """Writes a word that is in lower case in one of the cases that `case_of` gives."""
    signs = case.ljust(len(word), case[-1])
    return "".join(x.upper() if sign == "A" else x for x, sign in zip(word, signs, strict=False))


@lru_cache(maxsize=1 << 16)
def hash_of(word: str) -> int:
    """It squares the word's bytes as one number, which an export's graph can do too."""
    start = caseless(word).encode(errors="replace")[:HASHED_BYTES]
    return pow(int.from_bytes(start, "little"), 2, PRIME) % HASHES
