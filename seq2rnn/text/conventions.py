"""Notices text that is not as people write it: escaped, garbled, tokenized or lower-cased."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from seq2rnn.text.cleaning import normalise
from seq2rnn.text.lazy import lazy

_ESCAPE = lazy(re.compile, r"&(?:apos|quot|#91|#93|#124);|\w@@(?: |$)| @[-.,]@ ")
_FINAL_MARK = lazy(re.compile, r"[^\W\d] ?[.,](?: |$)")
_SPACED_MARK = lazy(re.compile, r"[^\W\d] [.,](?: |$)")


class Habit(NamedTuple):
    """Something that makes two texts hard to compare, if only one of them does it."""

    name: str
    applies: Callable[[str], object]
    """Whether a line could show it."""
    shows: Callable[[str], object]

    def share(self, lines: Sequence[str]) -> float | None:
        """None if under a third of the lines could show it."""
        relevant = list(filter(self.applies, lines))
        if 3 * len(relevant) < max(len(lines), 1):
            return None
        return sum(bool(self.shows(line)) for line in relevant) / len(relevant)

    def example(self, lines: Sequence[str], others: Sequence[str]) -> str | None:
        """One of the lines, if nearly all of them have the habit and few of the others do."""
        share, other_share = self.share(lines), self.share(others)
        if share is None or other_share is None or share < 0.95 or other_share > 0.3:
            return None
        return next(line for line in lines if self.applies(line) and self.shows(line))


TOKENIZED = Habit("tokenized", _FINAL_MARK.search, _SPACED_MARK.search)
LOWER_CASED = Habit("lower-cased", lambda line: line.upper() != line.lower(), str.islower)


def is_escaped(line: str) -> bool:
    """Whether it has the marks of Moses's tokenizer, or of another tool's subwords."""
    return bool(_ESCAPE.search(line))


def is_decomposed(line: str) -> bool:
    return normalise(line) != line


def is_mojibake(line: str) -> bool:
    """Whether it is UTF-8 that was once read in another encoding."""
    import ftfy  # The light install lacks it.

    start = line[:1000]
    return not start.isascii() and ftfy.fix_encoding(start) != start
