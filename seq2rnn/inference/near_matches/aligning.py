"""Finds which words of an approved translation stand for which words of its source."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from seq2rnn.decoding.source import Ids
from seq2rnn.inference.coverage import Lesson
from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import UNSPACED, caseless
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.word_table import MIN_STRENGTH, WordTable
from seq2rnn.text.words import LETTER_OR_DIGIT

ATTENTION_TO_LINKED = 0.2
"""Attention counts for less where the table has already found the word's translation."""

MEANINGFUL = lazy(
    regex.compile, rf"[{UNSPACED}]\p{{M}}*+|{LETTER_OR_DIGIT}++|[\p{{S}}#%&*@?？؟]|\B-\B"
)
"""Here a word is all that changes a meaning, so a number, a sign or a question mark is one too."""


class WordAlignment(NamedTuple):
    shares: np.ndarray
    """[target words, source words]: the share of each target word that translates each."""
    words_of_pieces: np.ndarray
    """[target pieces + 1, target words]: the share of each piece that lies in each word."""
    lesson: Lesson | None = None


def words_of(text: str) -> list[str]:
    return list(map(caseless, MEANINGFUL.findall(text)))


def align_words(
    pair: Pair,
    ids: tuple[Ids, Ids],
    attention: np.ndarray,
    tokenizers: Tokenizers,
    table: WordTable | None,
) -> WordAlignment:
    """The word table aligns the words that it can, and attention the others."""
    of_source, of_target = map(_words_of_pieces, tokenizers, ids, pair)
    weights = of_target.T @ attention @ of_source
    if not table:
        return WordAlignment(_shares(weights), of_target)

    read = table.source.entries.tokens(pair.source)
    written = table.target.entries.tokens(pair.target)
    entries = [token.entry for token in read], [token.entry for token in written]
    strengths = table.strengths(*entries)
    words_of_read = _overlaps(((x.start, x.end) for x in read), pair.source)
    words_of_written = _overlaps(((x.start, x.end) for x in written), pair.target)
    links = words_of_written.T @ strengths.T @ words_of_read
    links[links < MIN_STRENGTH] = 0
    weights *= np.where(links.any(0), ATTENTION_TO_LINKED, 1)
    # Where a word has several links, attention decides among them.
    weights = np.where(links.any(1, keepdims=True), links * (weights + 0.01), weights)
    return WordAlignment(_shares(weights), of_target, Lesson.of(*entries, strengths))


def _words_of_pieces(tokenizer: Tokenizer, ids: Ids, text: str) -> np.ndarray:
    """A lone space, or a letter's first byte, lies in the word that it starts.

    The end of sentence lies in no word.
    """
    starts = [*tokenizer.starts(ids, text), len(text), len(text)]
    ranges = ((start, end + (not text[start:end].strip())) for start, end in pairwise(starts))
    return _shares(_overlaps(ranges, text))


def _overlaps(ranges: Iterable[tuple[int, int]], text: str) -> np.ndarray:
    """[ranges, the text's words]: 1 where the two overlap, and otherwise 0."""
    words = [word.span() for word in MEANINGFUL.finditer(text)]
    word_starts, word_ends = np.array(words, int).reshape(-1, 2).T
    starts, ends = np.array(list(ranges), int).reshape(-1, 2).T
    return ((starts[:, None] < word_ends) & (ends[:, None] > word_starts)).astype(np.float32)


def _shares(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(rows.sum(1, keepdims=True), 1e-9)
