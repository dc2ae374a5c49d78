"""Tries a sentence again in other ways, where its translation lacks words of the source."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple, TypeVar

import numpy as np

from seq2rnn.decoding.source import Ids
from seq2rnn.inference.candidates import Candidate, Decoding
from seq2rnn.text import coded
from seq2rnn.text.segment import Segment
from seq2rnn.text.stages.glossary import missing_terms
from seq2rnn.text.stages.resources import Resources
from seq2rnn.text.words import ends_with_word

MIN_MISSING_TO_SPLIT = 2
MIN_MISSING_TO_CUT_ANYWHERE = 3
"""With fewer, a sentence is split only where it has a punctuation mark."""
PLACES = 3
"""How many of the likeliest places for a word are tried."""
MAX_LOSS = 2
"""In nats: how much merit a translation may lose by a word that is put in.

Most words must agree with their neighbours, and would garble a sentence that resists them.
"""
MAX_LOSS_FOR_PARTICLE, MAX_LOSS_FOR_RARE_PARTICLE = 4, 20
"""A clumsy sentence is better than one that says the opposite. It gets a warning.

A model underrates a word that it has seldom seen, so its resistance then counts for little.
"""
RARE = 100
MAX_GAIN = 4
"""About the most merit that a word brings. A place that would cost more is not even tried."""

T = TypeVar("T")


class Mender(NamedTuple):
    decoding: Decoding
    resources: Resources
    translate: Callable[[list[Segment]], list[Candidate]]
    """The search that found the first translations."""

    def mend(self, best: list[Candidate]) -> list[list[Candidate]]:
        """For each sentence, the translations of its parts. Most sentences stay in one part."""
        parts = self._split(best)
        candidates = _retried(list(chain(*parts)), _has_unknown, self._with_copies)
        candidates = _retried(candidates, self._words_to_insert, self._with_insertions)
        return _regrouped(candidates, parts)

    def _split(self, best: list[Candidate]) -> list[list[Candidate]]:
        """A model that stops early, or skips a clause, may manage the parts one by one."""
        groups = [self._parts_of(candidate) for candidate in best]
        found = _regrouped(map(self._in_case, self.translate(list(chain(*groups)))), groups)
        return [
            parts if parts and _say_more(parts, whole, by=MIN_MISSING_TO_SPLIT) else [whole]
            for whole, parts in zip(best, found, strict=True)
        ]

    def _in_case(self, part: Candidate) -> Candidate:
        """A model starts with a capital, even where its source goes on with a sentence."""
        assert self.decoding.check
        text, targets = part.output.text, self.decoding.check.table.target.entries
        if not (part.source.is_part and part.source.original[0].islower() and text[0].isupper()):
            return part
        usual = targets.word(targets.encode(text)[0]) or ""
        if not usual.islower():
            return part
        lowered = coded.carry(text[0].lower() + text[1:], text)
        return part._replace(output=part.output._replace(text=lowered))

    def _parts_of(self, candidate: Candidate) -> list[Segment]:
        words = zip(candidate.missing_words, candidate.missing, strict=True)
        lost = [spelled for spelled, word in words if not word.is_untranslatable]
        if len(lost) < MIN_MISSING_TO_SPLIT or not candidate.is_readable:
            return []
        split, text = self.decoding.pipeline.split_at_word, candidate.source.original
        return split(text, lost[0], self.resources, len(lost) >= MIN_MISSING_TO_CUT_ANYWHERE)

    def _with_copies(self, flawed: list[Candidate]) -> list[Candidate]:
        """A word that the model cannot translate is copied."""
        copy = self.decoding.pipeline.copy_words
        ranges = [[(w.start, w.end) for w in x.missing if w.is_untranslatable] for x in flawed]
        groups = [copy(x.source, some) for x, some in zip(flawed, ranges, strict=True)]
        found = chain(*self.decoding.search(list(chain(*groups)), n_best=1))
        return list(map(_choose, flawed, _regrouped(found, groups)))

    def _with_insertions(self, flawed: list[Candidate]) -> list[Candidate]:
        """The table's translation of a word is put in where the model minds it least."""
        decoding = self.decoding
        words = list(map(self._words_to_insert, flawed))
        sources = decoding.sources_of([x.source for x in flawed])
        gains = decoding.searcher.alternatives(sources, [x.output.ids for x in flawed], words)
        groups = list(map(self._insertions, flawed, words, gains))
        sentences = [x.source for x, group in zip(flawed, groups, strict=True) for _ in group]
        found = _regrouped(decoding.force(sentences, list(chain(*groups))), groups)
        return list(map(_choose_insertion, flawed, found))

    def _words_to_insert(self, candidate: Candidate) -> list[Ids]:
        """The pieces of the translations of the rarest missing particle, or of a lone word."""
        assert self.decoding.check
        missing, targets = candidate.missing, self.decoding.check.table.target.entries
        if len(missing) > 1:
            missing = sorted((x for x in missing if x.is_particle), key=lambda x: x.occurrences)[:1]
        words = map(targets.pieces, dict.fromkeys(chain(*(word.translations for word in missing))))
        return [ids for ids in words if ids and self.decoding.searcher.rules.can_write(ids)]

    def _insertions(self, candidate: Candidate, words: list[Ids], gains: np.ndarray) -> list[Ids]:
        """`gains` [pieces + 1, words] says how likely each word is to come before each piece."""
        ids = candidate.output.ids
        gains[self.decoding.pipeline.tokenizers.target.inside_words(ids)] = -np.inf
        if all(word.start for word in candidate.missing):  # The first word has the capital.
            gains[0] = -np.inf
        if not ends_with_word(candidate.output.text):
            gains[-1] = -np.inf
        best = np.argsort(-gains, axis=None)[:PLACES]
        best = best[gains.flat[best] > -_max_loss(candidate) - MAX_GAIN]
        places = np.unravel_index(best, gains.shape)
        return [[*ids[:n], *words[word], *ids[n:]] for n, word in zip(*places, strict=True)]


def _retried(
    candidates: list[Candidate],
    applies: Callable[[Candidate], object],
    retry: Callable[[list[Candidate]], list[Candidate]],
) -> list[Candidate]:
    """All candidates to which a retry applies go through it together, and keep their places."""
    numbers = [n for n, x in enumerate(candidates) if x.missing and x.is_readable and applies(x)]
    better = dict(zip(numbers, retry([candidates[n] for n in numbers]), strict=True))
    return [better.get(number, candidate) for number, candidate in enumerate(candidates)]


def _has_unknown(candidate: Candidate) -> bool:
    return any(word.is_untranslatable for word in candidate.missing)


def _choose(first: Candidate, others: list[Candidate]) -> Candidate:
    others = [other._replace(terms=first.terms) for other in others]
    better = (other for other in others if _say_more([other], first))
    return max(better, key=lambda candidate: candidate.merit, default=first)


def _choose_insertion(first: Candidate, others: list[Candidate]) -> Candidate:
    best = _choose(first, [other for other in others if _loss(first, other) <= _max_loss(first)])
    if _loss(first, best) <= MAX_LOSS:
        return best
    return best._replace(output=best.output.warned("word_inserted"))


def _say_more(parts: Sequence[Candidate], first: Candidate, by: int = 1) -> bool:
    """Whether the parts lack this many fewer words, and have no other fault instead."""
    text = " ".join(part.output.text for part in parts)
    lacks_terms = len(missing_terms(first.terms, text))
    return (
        sum(len(part.missing) for part in parts) <= len(first.missing) - by
        and sum(part.flaws for part in parts) <= first.flaws
        and lacks_terms <= len(missing_terms(first.terms, first.output.text))
    )


def _loss(first: Candidate, other: Candidate) -> float:
    return (first.merit - other.merit) * (len(first.output.ids) + 1)


def _max_loss(candidate: Candidate) -> float:
    counts = [word.occurrences for word in candidate.missing if word.is_particle]
    if not counts:
        return MAX_LOSS
    return MAX_LOSS_FOR_RARE_PARTICLE if min(counts) < RARE else MAX_LOSS_FOR_PARTICLE


def _regrouped(items: Iterable[T], groups: Sequence[Sequence[object]]) -> list[list[T]]:
    """The items, in groups of the same sizes as these."""
    items = iter(items)
    return [list(islice(items, len(group))) for group in groups]
