"""Links the words of pairs, and counts the links in a word table.

It is IBM model 1 in both directions, which share their counts, with a slight preference for the
diagonal (Dyer et al. 2013). A link is judged without its own count. So unlike a network, the table
cannot memorise a wrong pair, and it explains its own pairs no better than new ones.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.text.scripts import caseless, has_letters, is_unspaced
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.word_table import MIN_STRENGTH, RUN, Entries, Side, WordTable

MAX_LINKS = 25_000_000
"""The most possible links that are weighed at once. Each takes about 16 bytes."""
MAX_PAIRS = 100_000
MAX_ENTRIES = 200
"""Only the start of a longer side is aligned."""
MIN_PAIRS_WITH_WORD = 4
ITERATIONS = 5
TENSION = 2
"""How strongly words prefer partners at the same place in the sentence."""
UNLINKED = 0.15
"""The weight of translating nothing, beside that of an average word of the other side."""
MIN_COUNT, MIN_SHARE_LINKED = 0.5, 0.25
"""A link is due to chance if it is rarer, or holds in fewer of the times that the two meet."""


class Alignment(NamedTuple):
    table: WordTable
    evidence: np.ndarray
    """[pairs]: how many nats likelier each side makes an average entry of the other."""


class _Block(NamedTuple):
    """The pairs that have the same two lengths."""

    rows: list[int]
    source: np.ndarray  # [pairs, source time]
    target: np.ndarray  # [pairs, target time]


def stored_table(corpus: Corpus, tokenizers: Tokenizers) -> str:
    """The corpus's table, in the form that a profile holds."""
    key = ("table", corpus.section, [side.proto for side in tokenizers])
    return corpus.cache.cached_value(key, lambda: learn_table(corpus.train, tokenizers).as_stored())


def learn_table(pairs: Sequence[Pair], tokenizers: Tokenizers) -> WordTable:
    """The table of a large corpus is learned from an evenly spaced part."""
    most = min(MAX_PAIRS, max(MAX_LINKS * len(pairs) // count_links(pairs, tokenizers), 1))
    return align(list(dict.fromkeys(spread(pairs, most))), tokenizers).table


def count_links(pairs: Sequence[Pair], tokenizers: Tokenizers) -> int:
    """About how many possible links the pairs have, or somewhat more."""

    def of_pair(pair: Pair) -> int:
        source, target = map(Tokenizer.encode, tokenizers, pair)
        return min(len(source), MAX_ENTRIES) * min(len(target), MAX_ENTRIES)

    return max(round(fmean(map(of_pair, spread(pairs, 1000))) * len(pairs)), 1)


def align(pairs: Sequence[Pair], tokenizers: Tokenizers) -> Alignment:
    """No pair may have an empty side."""
    sources = Entries(tokenizers.source, _common_words(pairs))
    targets = Entries(tokenizers.target, _common_words([pair.swapped() for pair in pairs]))
    blocks = _in_blocks(pairs, sources, targets)
    aligner = _Aligner(blocks, len(sources), len(targets))
    for _ in range(ITERATIONS):
        evidence = aligner.iterate()
    kept = aligner.drop_chance_links()
    source_translated, target_translated = aligner.count_translated()
    table = WordTable(
        Side(sources, aligner.source_counts, source_translated),
        Side(targets, aligner.target_counts, target_translated),
        np.stack(np.divmod(aligner.keys[kept], len(targets)), 1),
        aligner.counts[kept],
    )
    return Alignment(table, evidence)


def _common_words(pairs: Sequence[Pair]) -> list[str]:
    """The sources' common words, each in its usual form.

    A word that the targets copy may be somebody's name, so it has to be five times as common.
    A run in a script without spaces may be a whole sentence, so it always counts as its pieces.
    """
    forms, inside, translated = Counter[str](), Counter[str](), Counter[str]()
    for source, target in pairs:
        runs = RUN.findall(source)
        forms.update(set(runs))
        inside.update(runs[1:])
        translated.update({caseless(run) for run in runs if run not in target})
    # The last form counts, and the first word's capital says nothing.
    usual = {caseless(x): x for x in sorted(forms, key=lambda x: (inside[x], forms[x], x))}
    return sorted(
        form
        for word, form in usual.items()
        if max(translated[word], forms[form] // 5) >= MIN_PAIRS_WITH_WORD
        and has_letters(word)
        and not is_unspaced(word)
    )


def _in_blocks(pairs: Sequence[Pair], sources: Entries, targets: Entries) -> list[_Block]:
    groups = defaultdict(list)
    for row, pair in enumerate(pairs):
        source, target = sources.encode(pair.source), targets.encode(pair.target)
        source, target = source[:MAX_ENTRIES] or [0], target[:MAX_ENTRIES] or [0]
        groups[len(source), len(target)].append((row, source, target))
    columns = (zip(*group, strict=True) for group in groups.values())
    return [_Block(list(rows), np.array(x), np.array(y)) for rows, x, y in columns]


class _Aligner:
    """Expectation maximisation. A block's arrays are [pairs, source time, target time]."""

    def __init__(self, blocks: list[_Block], source_size: int, target_size: int) -> None:
        self.blocks = blocks
        self.source_counts = _count([block.source for block in blocks], source_size)
        self.target_counts = _count([block.target for block in blocks], target_size)
        kind = np.min_scalar_type(-source_size * target_size)
        keys = [
            (x.source[:, :, None] * target_size + x.target[:, None]).astype(kind) for x in blocks
        ]
        in_order = np.concatenate([block.ravel() for block in keys])
        in_order.sort()
        self.keys = in_order[np.append(True, in_order[1:] != in_order[:-1])]
        """Each source entry with each target entry that it has met, as one number."""
        self.places = [self.keys.searchsorted(block).astype(np.int32) for block in keys]
        self.links = [np.zeros(block.shape, np.float32) for block in keys]
        """The probability of each link."""
        self.counts = np.zeros(len(self.keys), np.float32)

    def iterate(self) -> np.ndarray:
        """Weighs every link by the counts, and counts again. Gives each pair's evidence."""
        source_shares = self.source_counts / self.source_counts.sum()
        target_shares = self.target_counts / self.target_counts.sum()
        counts, is_first = np.zeros_like(self.counts), not self.counts.any()
        evidence = np.zeros(sum(len(block.rows) for block in self.blocks))
        for block, places, links in zip(self.blocks, self.places, self.links, strict=True):
            source, target = block.source[:, :, None], block.target[:, None]
            others, prior = self._count_others(places, links), _diagonal(*links.shape[1:])
            # These say how many times likelier one entry makes the other.
            forward = (others / target_shares[target] + 1) / self.source_counts[source] * prior
            backward = (others / source_shares[source] + 1) / self.target_counts[target] * prior
            if is_first:
                forward = backward = np.broadcast_to(prior, links.shape)
            forward_sum = forward.mean(1, keepdims=True) + UNLINKED
            backward_sum = backward.mean(2, keepdims=True) + UNLINKED
            links[:] = forward / forward_sum / links.shape[1] / 2
            links += backward / backward_sum / links.shape[2] / 2
            np.add.at(counts, places.ravel(), links.ravel())
            evidence[block.rows] = sum(np.log(x).mean((1, 2)) for x in (forward_sum, backward_sum))
        self.counts = counts
        return evidence

    def drop_chance_links(self) -> np.ndarray:
        """Sets their counts to zero, and gives the places of all other counts."""
        meetings = np.zeros_like(self.counts)
        for places in self.places:
            np.add.at(meetings, places.ravel(), np.float32(1))
        self.counts[self.counts < np.maximum(MIN_SHARE_LINKED * meetings, MIN_COUNT)] = 0
        return np.flatnonzero(self.counts)

    def count_translated(self) -> tuple[np.ndarray, np.ndarray]:
        """How often each entry of the sources, and of the targets, has its translation."""
        sources, targets = np.zeros_like(self.source_counts), np.zeros_like(self.target_counts)
        for block, places, links in zip(self.blocks, self.places, self.links, strict=True):
            source, target = block.source[:, :, None], block.target[:, None]
            others = self._count_others(places, links)
            rarer = np.minimum(self.source_counts[source], self.target_counts[target])
            strengths = np.where(others >= MIN_COUNT, others / rarer, 0)
            np.add.at(sources, block.source, strengths.sum(2) >= MIN_STRENGTH)
            np.add.at(targets, block.target, strengths.sum(1) >= MIN_STRENGTH)
        return sources, targets

    def _count_others(self, places: np.ndarray, links: np.ndarray) -> np.ndarray:
        return np.maximum(self.counts[places] - links, 0)


def _count(blocks: list[np.ndarray], size: int) -> np.ndarray:
    entries = np.concatenate([block.ravel() for block in blocks])
    return np.bincount(entries, minlength=size).astype(np.float32)


def _diagonal(source_length: int, target_length: int) -> np.ndarray:
    source, target = (
        (np.arange(n, dtype=np.float32) + 0.5) / n for n in (source_length, target_length)
    )
    return np.exp(-TENSION * np.abs(source[:, None] - target))
