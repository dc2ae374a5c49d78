"""Tells which of the models' languages a text is in, by its words and their spelling."""

import math
import re
from collections.abc import Sequence
from typing import TypedDict

from seq2rnn.server.directions import ServedDirection
from seq2rnn.text.cleaning import clean
from seq2rnn.text.patterns import CODE
from seq2rnn.text.words import WORD

CHARACTERS_TO_JUDGE = 1000
_SPELLING_WEIGHT = 0.5
"""What an unknown word counts for, beside a known one, if it is spelled as the known ones are."""
_CODE = re.compile(CODE, re.ASCII)


class Detected(TypedDict):
    language: str
    confidence: float
    """From 0 to 100."""


def detect(text: str, directions: Sequence[ServedDirection]) -> list[Detected]:
    """The directions' source languages, the likeliest first. In a tie they keep their order.

    A language that is only a target is listed too, if it is likelier than all of them.
    """
    prose = _CODE.sub(" ", clean(text[: 10 * CHARACTERS_TO_JUDGE]))
    words = WORD.findall(prose[:CHARACTERS_TO_JUDGE])
    shares: dict[str, float] = {}
    for direction in directions:
        code = direction.source.code
        share = sum(_familiarity(word, direction) for word in words) / max(len(words), 1)
        shares[code] = max(share, shares.get(code, 0))
    for direction in directions:
        share = sum(x.casefold() in direction.target_words for x in words) / max(len(words), 1)
        if share > max(shares.values()):
            shares.setdefault(direction.target.code, share)
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    return [Detected(language=code, confidence=round(100 * share, 1)) for code, share in ranked]


def _familiarity(word: str, direction: ServedDirection) -> float:
    if direction.translator.pipeline.lexicon.knows(word):
        return 1
    excess = direction.letters.surprise([word]) - direction.letters.usual_surprise
    return _SPELLING_WEIGHT * math.exp(-max(excess, 0))
