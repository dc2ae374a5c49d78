"""Accounts for the words of a source and of its translations, by the word table.

An entry of the table is *covered* as far as the other side has entries that are linked to it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.scripts import caseless, has_letters, is_unspaced
from seq2rnn.text.word_table import MIN_STRENGTH, RUN, Token, WordTable

OMISSION_WEIGHT, INVENTION_WEIGHT = 0.8, 0.1
"""Beside the log-probability of an average piece, when a beam's results are ranked."""
FLOOR = 0.03
"""Every entry is covered this much, since the table does not know all translations."""
MIN_RISK, MIN_TOTAL_RISK = 0.3, 1.5
"""Words are missing if each has the first risk, and together they have the second."""
LONGEST_PARTICLE, LONGEST_PARTNER = 3, 5
MIN_SHARE_OF_A_PARTICLE, MIN_COUNT_OF_A_PARTICLE = 0.3, 10
"""A *particle* is a short, common word with a short main translation, such as "not" and "nicht".

A sentence reads well without its negation. So a particle is missing at any total risk, and at any
risk of its own if it is reliable.
"""
MAX_SHARE_OF_TEXT = 0.015
"""A commoner word, such as "and" or "the", is only grammar, and so is no particle."""
RELIABLE = 0.85
"""A reliable entry has its translation in this share of the pairs."""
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
    occurrences: float = 0
    """How often the table has seen it, if it is a particle."""

    @property
    def is_untranslatable(self) -> bool:
        return not self.translations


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


class Lesson(NamedTuple):
    """An approved pair's entries that the table cannot link. They must translate each other."""

    source: frozenset[int]
    target: frozenset[int]

    @classmethod
    def of(cls, source: list[int], target: list[int], strengths: np.ndarray) -> "Lesson":
        return cls(
            frozenset(compress(source, strengths.sum(1) < MIN_STRENGTH)),
            frozenset(compress(target, strengths.sum(0) < MIN_STRENGTH)),
        )


class CoverageCheck:
    """Its texts are those that the model reads and writes."""

    def __init__(self, table: WordTable, lexicon: Lexicon) -> None:
        self.table, self.lexicon = table, lexicon
        self.source_weights = table.source.reliability()
        self.target_weights = table.target.reliability()
        self.risks = (1 / (1 - self.source_weights) / np.sqrt(table.source.counts + 1)).tolist()
        """The odds that an entry which is not covered was lost, and not just put in other words.
        They are higher for a rare word, as a model loses those more often."""
        self._count_of_grammar = MAX_SHARE_OF_TEXT * table.source.counts.sum()
        self._usual_translations = cache(self._find_usual_translations)

    def compare(
        self, source: str, translations: Sequence[str], lessons: Sequence[Lesson] = ()
    ) -> list[Coverage]:
        entries = np.array(self.table.source.entries.encode(source), int)
        written = list(map(self.table.target.entries.encode, translations))
        columns = list(set().union(*written))
        counts = np.array([list(map(text.count, columns)) for text in written])  # [texts, columns]
        strengths = self.table.strengths(entries, columns)  # [entries, columns]
        for lesson in lessons:
            rows = [n for n, entry in enumerate(entries.tolist()) if entry in lesson.source]
            if rows and (places := [n for n, x in enumerate(columns) if x in lesson.target]):
                block = np.ix_(rows, places)
                strengths[block] = np.maximum(strengths[block], 1 / len(lesson.target))
        # An entry that comes twice needs two partners.
        covered = counts @ strengths.T / np.bincount(entries)[entries]
        explained = strengths.sum(0) / np.maximum(counts, 1)
        omitted = _cost(covered) @ self.source_weights[entries]
        invented = (_cost(explained) * counts) @ self.target_weights[columns]
        costs = ((x / (len(entries) + 1)).tolist() for x in (omitted, invented))
        return list(map(Coverage, *costs, (covered < MIN_STRENGTH).tolist()))

    def is_translated(
        self, word: str, written: list[str], rivals: list[str], lessons: Sequence[Lesson]
    ) -> bool:
        """Whether a written word copies it, or translates it rather than one of its rivals.

        A sign needs no translation, and neither does a word that is only grammar.
        """
        sources, text = self.table.source, " ".join(written)
        if not has_letters(word) or _holds(text, word):
            return True
        own = sources.entries.encode(word)
        is_common = sources.entries.word(own[0]) and sources.counts[own[0]] > self._count_of_grammar
        if is_common and self.source_weights[own[0]] < RELIABLE:
            return True
        entries = self.table.target.entries.encode(text)
        if any(x.source.intersection(own) and x.target.intersection(entries) for x in lessons):
            return True
        strengths, others = (
            self.table.strengths(own, entries),
            sources.entries.encode(" ".join(rivals)),
        )
        strengths[strengths <= self.table.strengths(others, entries).max(0, initial=0)] = 0
        return bool(np.mean(strengths.sum(1) >= MIN_STRENGTH) >= 0.5)

    def find_missing(self, source: str, translation: str, coverage: Coverage) -> list[MissingWord]:
        """The words that the translation seems to lack, in order."""
        tokens = self.table.source.entries.tokens(source)
        lacking, missing = list(compress(tokens, coverage.lacking)), list[MissingWord]()
        sizes = Counter(token.start for token in tokens)  # The pieces of a word share its start.
        for start, group in groupby(lacking, lambda token: token.start):
            first, *others = group
            if 2 * (1 + len(others)) > sizes[start]:
                missing += filter(None, [self._judge(source, first, translation)])
        is_sure = sum(x.risk for x in missing) >= MIN_TOTAL_RISK
        if not (is_sure or any(x.is_particle for x in missing)):
            return []
        # If the next word is not covered either, one word may say both, as "invalid" does.
        lost = {token.start for token in lacking if self._is_reliable(token)}
        return [x._replace(is_particle=False) if x.end + 1 in lost else x for x in missing]

    def _is_reliable(self, token: Token) -> bool:
        return self.source_weights[token.entry] >= RELIABLE

    def _judge(self, source: str, first: Token, translation: str) -> MissingWord | None:
        """Judges a word that is not covered, given its first entry."""
        entry, start, end = first
        word = source[start:end]
        if not has_letters(word) or _holds(translation, word):
            return None
        is_in_table = bool(self.table.source.entries.word(entry))
        if is_in_table and self.table.source.counts[entry] >= MIN_COUNT_OF_A_WORD:
            return self._judge_by_table(first, word, translation)
        if self.lexicon.may_be_name(word):
            return MissingWord(start, end)
        if is_in_table:
            return self._judge_by_table(first, word, translation)
        # The model may know more words than the table, from a dictionary or from its parent.
        is_in_contraction = not word[0].isalnum() or source.startswith(("'", "’"), end)
        return None if is_in_contraction or self.lexicon.knows(word) else MissingWord(start, end)

    def _find_usual_translations(
        self, entry: int
    ) -> tuple[dict[int, float], dict[int, str | None]]:
        """Their shares, and their words."""
        shares = {x: n for x, n in self.table.translations(entry).items() if n >= MIN_SHARE}
        return shares, {x: self.table.target.entries.word(x) for x in shares}

    def _judge_by_table(self, token: Token, word: str, translation: str) -> MissingWord | None:
        risk = self.risks[token.entry]
        if risk < MIN_RISK and not self._is_reliable(token):
            return None
        shares, usual = self._usual_translations(token.entry)
        if not usual or any(_holds(translation, other) for other in filter(None, usual.values())):
            return None
        partners = [entry for entry, other in usual.items() if other and _are_short(word, other)]
        count = self.table.source.counts[token.entry]
        if (
            MIN_COUNT_OF_A_PARTICLE <= count <= self._count_of_grammar
            and sum(shares[entry] for entry in partners) >= MIN_SHARE_OF_A_PARTICLE
        ):
            return MissingWord(
                token.start, token.end, partners, risk, is_particle=True, occurrences=count
            )
        return MissingWord(token.start, token.end, list(usual), risk) if risk >= MIN_RISK else None


def _are_short(word: str, translation: str) -> bool:
    """One letter of a script without spaces counts as three. A word with a capital is a noun."""
    shorter, longer = sorted(len(x) * (3 if is_unspaced(x) else 1) for x in (word, translation))
    return shorter <= LONGEST_PARTICLE and longer <= LONGEST_PARTNER and not translation.istitle()


def _holds(text: str, word: str) -> bool:
    """A word that is not too short counts inside a compound too."""
    text, word = caseless(text), caseless(word)
    if word not in text:
        return False
    return len(word) >= MIN_LETTERS_TO_MATCH or is_unspaced(word) or word in RUN.findall(text)


def _cost(covered: np.ndarray) -> np.ndarray:
    return -np.log(np.minimum(covered + FLOOR, 1))
