"""Judges how likely each of some pairs is to be wrong, by how it differs from the others."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from seq2rnn.corpus.aligning import align
from seq2rnn.text.scripts import has_letters
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.text.words import WORD

SLACK_CHARACTERS = 3
LENGTH_WEIGHT = 0.6
"""Sound pairs have odd lengths more often than a normal distribution would have it."""
COPIED_SHARE = 0.9
"""A target is a copy if the two sides share this many of their words."""

COPY = "The target is a copy of the source."
UNRELATED = "The two sides seem not to translate each other."
SHORT_TARGET = "The target is too short for the source."
SHORT_SOURCE = "The source is too short for the target."


def suspect(pairs: Sequence[Pair], tokenizers: Tokenizers) -> list[tuple[float, str]]:
    """For each pair, its oddness in standard deviations, and the strongest reason for it."""
    evidence = align(pairs, tokenizers).evidence
    source, target = np.array([list(map(len, pair)) for pair in pairs]).T
    expected = source * np.median(target / source)
    excess = _standardised(np.log((target + SLACK_CHARACTERS) / (expected + SLACK_CHARACTERS)))
    source_ends, target_ends = np.array([list(map(_has_final_mark, pair)) for pair in pairs]).T
    signs = {
        COPY: np.array(list(map(_copying, pairs))),
        UNRELATED: np.maximum(-_standardised(evidence), 0),
        SHORT_TARGET: _shortness(-excess, source_ends & ~target_ends),
        SHORT_SOURCE: _shortness(excess, target_ends & ~source_ends),
    }
    reasons, values = list(signs), np.array(list(signs.values()))
    strongest = np.where(signs[COPY] > 0, 0, values.argmax(0))
    totals = np.linalg.norm(values, axis=0).tolist()
    return [(total, reasons[index]) for total, index in zip(totals, strongest, strict=True)]


def _standardised(values: np.ndarray) -> np.ndarray:
    """It goes by the median, so that the wrong pairs hardly move it."""
    deviations = values - np.median(values)
    return deviations / max(1.4826 * float(np.median(np.abs(deviations))), 0.01)


def _shortness(shortfall: np.ndarray, is_unfinished: np.ndarray) -> np.ndarray:
    """A short side that lacks the other's final mark was probably cut, unless many lack it."""
    rarity = -np.log10(max(is_unfinished.mean(), 0.01))
    return LENGTH_WEIGHT * np.maximum(shortfall, 0) * (1 + is_unfinished * rarity / 2)


def _has_final_mark(text: str) -> bool:
    return unicodedata.category(text[-1]) in ("Po", "Pe", "Pf") and text[-1] != ","


def _copying(pair: Pair) -> float:
    """One word may well be the same in both languages, but many are not."""
    source, target = (set(filter(has_letters, WORD.findall(side.casefold()))) for side in pair)
    shared = len(source & target)
    return 1 + min(shared, 5) if shared > COPIED_SHARE * len(source | target) else 0
