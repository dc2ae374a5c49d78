"""Long pairs made of short ones.

A model that has seen only short, single sentences stops early on a long one or on two that run on,
and leaves words out.
"""

import random
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np
import regex

from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.text.scripts import is_unspaced
from seq2rnn.text.segment import Pair
from seq2rnn.text.stages.sentences import join_sentences
from seq2rnn.text.words import WORD

SHARE, LARGE_SHARE = 0.01, 0.3
MIN_LENGTH_RATIO = 1.25
"""The large share is for a corpus whose dev pairs are this many times as long as train's."""
MIN_DEV_PAIRS = 100
SHARE_WITH_FULL_STOPS = 0.2
SAMPLE_PAIRS = 10_000

_FINAL_MARKS = regex.compile(r"(?r)[\p{Sentence_Terminal} ]*$")
_OPENING_MARK = regex.compile("[¿¡]")


def count_joined_pairs(corpus: Corpus) -> int:
    dev, train = corpus.dev, corpus.train
    is_short = len(dev) >= MIN_DEV_PAIRS and _mean_length(dev) >= MIN_LENGTH_RATIO * _mean_length(
        train
    )
    return int((LARGE_SHARE if is_short else SHARE) * len(train))


def make_joined_pairs(corpus: Corpus) -> Iterator[Pair]:
    """Each is two or three training pairs, most often written as one sentence."""
    if not (count := count_joined_pairs(corpus)):
        return
    generator, totals = random.Random(0), np.cumsum(corpus.weights, dtype=float).tolist()
    inner_words = [
        {word for text in side for word in WORD.findall(text)[1:]}
        for side in zip(*spread(corpus.train, SAMPLE_PAIRS), strict=True)
    ]
    for _ in range(count):
        pairs = generator.choices(corpus.train, cum_weights=totals, k=generator.choice([2, 3]))
        sides = list(zip(*pairs, strict=True))
        if generator.random() < SHARE_WITH_FULL_STOPS:
            yield Pair(*map(join_sentences, sides))
        else:
            yield Pair(*map(_join, sides, inner_words))


def _join(sentences: Sequence[str], inner_words: Container[str]) -> str:
    """A word keeps its capital if it always has it inside sentences, as a name does."""
    text = sentences[0]
    for before, sentence in pairwise(sentences):
        text = text if _OPENING_MARK.search(before) else _FINAL_MARKS.sub("", text)
        word = WORD.match(sentence)
        is_name = word and word[0] in inner_words and word[0].lower() not in inner_words
        if word and not is_name and sentence[1:3].islower():
            sentence = sentence[0].lower() + sentence[1:]
        text += ("" if is_unspaced(sentence[:1]) else " ") + sentence
    return text


def _mean_length(pairs: Sequence[Pair]) -> float:
    return fmean(len(source) + len(target) for source, target in spread(pairs, SAMPLE_PAIRS))
