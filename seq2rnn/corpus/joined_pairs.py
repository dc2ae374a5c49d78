"""Long pairs made of short ones, for a corpus whose sentences are shorter than those to translate.

A model that has seen only short sentences stops early on long ones, and leaves words out.
"""

import random
from collections.abc import Iterator, Sequence
from statistics import fmean

import regex

from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.text.scripts import UNSPACED
from seq2rnn.text.segment import Pair

SHARE = 0.3
MIN_LENGTH_RATIO = 1.25
"""Pairs are joined if those of dev are this many times as long as those of train, on average."""
MIN_DEV_PAIRS = 100

_FINAL_MARKS = regex.compile(r"(?r)[\p{Sentence_Terminal} ]*$")
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def count_joined_pairs(corpus: Corpus) -> int:
    if len(corpus.dev) < MIN_DEV_PAIRS:
        return 0
    ratio = _mean_length(corpus.dev) / _mean_length(corpus.train)
    return int(SHARE * len(corpus.train)) if ratio >= MIN_LENGTH_RATIO else 0


def make_joined_pairs(corpus: Corpus) -> Iterator[Pair]:
    """Each is two or three training pairs, written as one sentence."""
    generator = random.Random(0)
    for _ in range(count_joined_pairs(corpus)):
        pairs = generator.choices(corpus.train, k=generator.choice([2, 3]))
        yield Pair(*map(_join, zip(*pairs, strict=True)))


def _join(sentences: Sequence[str]) -> str:
    text = sentences[0]
    for sentence in sentences[1:]:
        text = _FINAL_MARKS.sub("", text)
        first = sentence[0].lower() if sentence[1:3].islower() else sentence[0]
        text += ("" if _UNSPACED.match(first) else " ") + first + sentence[1:]
    return text


def _mean_length(pairs: Sequence[Pair]) -> float:
    return fmean(len(source) + len(target) for source, target in spread(pairs, 10_000))
