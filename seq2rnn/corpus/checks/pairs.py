"""Finds signs that a corpus was read without error, but is not what the user meant to train on."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from seq2rnn.corpus.checks.text import check_text
from seq2rnn.corpus.directions import as_read
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import estimate_sum
from seq2rnn.corpus.reading.filtering import Reason
from seq2rnn.corpus.reading.labels import count_labels
from seq2rnn.messages.quoting import listing
from seq2rnn.text.segment import Pair

MAX_DROPPED_SHARE = 0.1
MAX_IDENTICAL_SHARE = 0.3
MAX_DISTINCT_SHARE = 0.5
BLOCK_PAIRS = 200
MIN_BLOCK_PAIRS = 50
# The lengths of translations correlate at about 0.8, and those of unrelated sentences at 0.
MIN_CORRELATION = 0.3


def check_corpora(corpora: list[Corpus]) -> list[str]:
    """A warning for each thing that the user should look at."""
    read = as_read(corpora)
    if len(read) == 1:
        return check_corpus(read[0])
    return [f"From {x.direction}: {warning}" for x in read for warning in check_corpus(x)]


def check_corpus(corpus: Corpus) -> list[str]:
    key = "checks", list(corpus.dictionary)
    return corpus.cache.cached_value(key, partial(_run_checks, corpus))


def _run_checks(corpus: Corpus) -> list[str]:
    found = [_many_dropped(corpus), *check_text(corpus)]
    for name, pairs in corpus.splits.items():
        if corpus.kind.parallel and name not in corpus.carved:
            found += [_identical(name, pairs), _misaligned(name, pairs)]
    if corpus.kind.split_labels:
        found += _suspicious_labels(corpus, corpus.kind.split_labels)
    return [sentence for sentence in found if sentence]


def _many_dropped(corpus: Corpus) -> str | None:
    read = sum(part.pairs for part in corpus.part_counts if part.split == "train")
    # A repeat loses nothing, since its first copy stays.
    share = (corpus.drops.counts.total() - corpus.drops.counts[Reason.REPEAT]) / read
    if share <= MAX_DROPPED_SHARE:
        return None
    noun = corpus.kind.examples
    too_long = corpus.drops.counts[Reason.TOO_LONG] / read > MAX_DROPPED_SHARE
    advice = "Raise `data.max_characters`" if too_long else "Check that the right text was read"
    return f"{share:.0%} of the training {noun} were dropped, not counting repeats. {advice}."


def _suspicious_labels(corpus: Corpus, split_labels: Callable[[str], list[str]]) -> Iterator[str]:
    train, *others = (count_labels(pairs, split_labels) for pairs in corpus.splits.values())
    if len(train) > MAX_DISTINCT_SHARE * train.total():
        yield (
            f"There are {len(train):,} different labels among {train.total():,}, such as "
            f"{listing(list(train)[:3])}. Check that the right column was read."
        )
    if unseen := sorted(set().union(*others) - train.keys()):
        yield f"Labels that only dev or test has will count as mistakes: {listing(unseen)}."


def _identical(name: str, pairs: Sequence[Pair]) -> str | None:
    share = estimate_sum(pairs, lambda pair: pair.source == pair.target != "") / max(len(pairs), 1)
    if share <= MAX_IDENTICAL_SHARE:
        return None
    return (
        f"The two sides are identical in {share:.0%} of the {name} pairs. "
        "Check that the files or columns are in different languages."
    )


def _misaligned(name: str, pairs: Sequence[Pair]) -> str | None:
    """Checks block by block, since a lost line misaligns only the pairs that come after it."""
    for start in range(0, len(pairs), BLOCK_PAIRS):
        block = pairs[start : start + BLOCK_PAIRS]
        if _lengths_are_unrelated(block):
            return (
                f"The sides of {name} look misaligned: the lengths of its pairs {start + 1:,} to "
                f"{start + len(block):,} are unrelated. Look for a missing or extra line."
            )
    return None


def _lengths_are_unrelated(pairs: Sequence[Pair]) -> bool:
    """False where lengths show nothing: few pairs, single words, or pairs sorted by length."""
    lengths = np.array([[len(text) for text in pair] for pair in pairs if all(pair)]).T
    if lengths.size < 2 * MIN_BLOCK_PAIRS:
        return False
    means, deviations = lengths.mean(axis=1), lengths.std(axis=1)
    informative = means.max() >= 20 and all(deviations > 0.15 * means)
    return bool(informative and np.corrcoef(np.log(lengths))[0, 1] < MIN_CORRELATION)
