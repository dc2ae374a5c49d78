"""Accounts for the words of a source and of its translations, by the word table.

An entry of the table is *covered* as far as the other side has entries that are linked to it.
"""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np

from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.scripts import caseless, has_letters, is_unspaced
from seq2rnn.text.word_table import MIN_STRENGTH, Side, Token, WordTable

OMISSION_WEIGHT, INVENTION_WEIGHT = 0.6, 0.2
"""Beside the log-probability of an average piece, when a beam's results are ranked."""
FLOOR = 0.03
"""Every entry is covered this much, since the table does not know all translations."""
MIN_RISK, MIN_TOTAL_RISK = 0.3, 1.0
"""Words are missing if each has the first risk, and together they have the second."""
LONGEST_PARTICLE, MIN_SHARE_OF_A_PARTICLE = 3, 0.3
"""A *particle* is a word with one main translation, if either of the two is this short.

Negations are among them, and a sentence reads well without them. So a particle is missing at any
total risk.
"""
MIN_SHARE = 0.1
"""A word's usual translations are those that had this share of its occurrences."""
MIN_LETTERS_TO_MATCH = 4
MIN_COUNT_OF_A_WORD = 20
"""A rarer word that has a capital may be a name, as Mark is."""


class MissingWord(NamedTuple):
    start: int
    end: int
    """Its range in the text that the model read."""
    translations: Sequence[int] = ()
    """The entries that usually translate it. A word that the model cannot translate has none."""
    risk: float = MIN_TOTAL_RISK
    is_particle: bool = False


class Coverage(NamedTuple):
    omitted: float = 0
    """The cost of the source's entries that are not covered, in nats for each of its entries."""
    invented: float = 0
    """The same for the translation's entries."""
    lacking: Sequence[bool] = ()
    """For each of the source's entries, whether nothing covers it."""

    @property
    def cost(self) -> float:
        return OMISSION_WEIGHT * self.omitted + INVENTION_WEIGHT * self.invented


UNCHECKED = Coverage()


class CoverageCheck:
    """Its texts are those that the model reads and writes."""

    def __init__(self, table: WordTable, lexicon: Lexicon) -> None:
        self.table, self.lexicon = table, lexicon
        self.source_weights, self.target_weights = map(_reliability, (table.source, table.target))
        self.risks = (1 / (1 - self.source_weights) / np.sqrt(table.source.counts + 1)).tolist()
        """The odds that an entry which is not covered was lost, and not just put in other words.
        They are higher for a rare word, as a model loses those more often."""

    def compare(self, source: str, translations: Sequence[str]) -> list[Coverage]:
        entries = np.array(self.table.source.entries.encode(source), int)
        written = list(map(self.table.target.entries.encode, translations))
        columns = list(set().union(*written))
        counts = np.array([list(map(text.count, columns)) for text in written])  # [texts, columns]
        strengths = self.table.strengths(entries, columns)  # [entries, columns]
        # An entry that comes twice needs two partners.
        covered = counts @ strengths.T / np.bincount(entries)[entries]
        explained = strengths.sum(0) / np.maximum(counts, 1)
        omitted = _cost(covered) @ self.source_weights[entries]
        invented = (_cost(explained) * counts) @ self.target_weights[columns]
        costs = ((x / (len(entries) + 1)).tolist() for x in (omitted, invented))
        return list(map(Coverage, *costs, (covered < MIN_STRENGTH).tolist()))

    def find_missing(self, source: str, translation: str, coverage: Coverage) -> list[MissingWord]:
        """The words that the translation seems to lack, in order."""
        tokens = zip(self.table.source.entries.tokens(source), coverage.lacking, strict=True)
        missing: list[MissingWord] = []
        for _, group in groupby(tokens, lambda pair: pair[0][1:]):
            of_word, lacking = zip(*group, strict=True)
            if any(lacking) and fmean(lacking) > 0.5:
                word = self._judge(source, of_word[0], translation)
                missing += filter(None, [word])
        is_sure = sum(x.risk for x in missing) >= MIN_TOTAL_RISK
        return missing if is_sure or any(x.is_particle for x in missing) else []

    def _judge(self, source: str, first: Token, translation: str) -> MissingWord | None:
        """Judges a word that is not covered, given its first entry."""
        entry, start, end = first
        word = source[start:end]
        if not has_letters(word) or _holds(translation, word):
            return None
        is_in_table = bool(self.table.source.entries.word(entry))
        is_rare = not is_in_table or self.table.source.counts[entry] < MIN_COUNT_OF_A_WORD
        if is_rare and self.lexicon.may_be_name(word):
            return MissingWord(start, end)
        if not is_in_table:
            if source.startswith(("'", "’"), end):  # The start of "isn't" is no word.
                return None
            # The model may have learned a word that is too rare for the table.
            risk = MIN_TOTAL_RISK / 2 if self.lexicon.knows(word) else MIN_TOTAL_RISK
            return MissingWord(start, end, (), risk)
        return self._judge_common(first, word, translation)

    def _judge_common(self, token: Token, word: str, translation: str) -> MissingWord | None:
        if (risk := self.risks[token.entry]) < MIN_RISK:
            return None
        shares = self.table.translations(token.entry)
        usual = [entry for entry, share in shares.items() if share >= MIN_SHARE]
        spellings = {entry: self.table.target.entries.word(entry) or "" for entry in usual}
        if not usual or any(other and _holds(translation, other) for other in spellings.values()):
            return None
        main = max(usual, key=lambda entry: shares[entry])
        is_short = _is_short(word) or _is_short(spellings[main])
        is_particle = is_short and shares[main] >= MIN_SHARE_OF_A_PARTICLE
        return MissingWord(token.start, token.end, usual, risk, is_particle)


def _is_short(word: str) -> bool:
    """In a script without spaces, one letter says as much as a short word of another."""
    return 0 < len(word) <= (1 if is_unspaced(word) else LONGEST_PARTICLE)


def _holds(text: str, word: str) -> bool:
    """A word that is not too short counts inside a compound too."""
    text, word = caseless(text), caseless(word)
    return word in (text if len(word) >= MIN_LETTERS_TO_MATCH else text.split())


def _reliability(side: Side) -> np.ndarray:
    """[entries]: how often each has its translation. The estimate is cautious for a rare one."""
    return side.translated / (side.counts + 1)


def _cost(covered: np.ndarray) -> np.ndarray:
    return -np.log(np.minimum(covered + FLOOR, 1))
