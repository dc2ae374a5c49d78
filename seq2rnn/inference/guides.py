"""A *guide* is an entry of the memory that the model has read, so that it can vote in a search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Ids, Source, Voters
from seq2rnn.inference.coverage import CoverageCheck, Lesson
from seq2rnn.text.lazy import lazy
from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.pipeline import LONGEST_SENTENCE, Pipeline
from seq2rnn.text.scripts import UNSPACED, caseless
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer
from seq2rnn.text.word_table import MIN_STRENGTH, Token
from seq2rnn.text.words import LETTER_OR_DIGIT

LONGEST_PAIR = 2 * LONGEST_SENTENCE
"""In pieces. A longer entry guides nothing."""
ATTENTION_TO_LINKED = 0.2
"""Attention counts for less where the table has already found the word's translation."""

_WORD = lazy(regex.compile, rf"[{UNSPACED}]\p{{M}}*+|{LETTER_OR_DIGIT}++")
"""Unlike `words.WORD`, it takes digits too, since another number is another meaning."""


class Guide(NamedTuple):
    source_words: list[str]
    target_words: list[str]
    target_ids: Ids
    voters: Voters
    """One for each of the target's pieces, and one for its end."""
    alignment: np.ndarray
    """[target words, source words]: the share of each target word that translates each."""
    words_of_voters: np.ndarray
    """[voters, target words]: the share of each piece that lies in each word."""
    lesson: Lesson | None


def words_of(text: str) -> list[str]:
    return list(map(caseless, _WORD.findall(text)))


def make_guides(
    pipeline: Pipeline, check: CoverageCheck | None, searcher: Searcher, entries: Sequence[Pair]
) -> list[Guide | None]:
    pairs = [prepare_pair(pipeline, entry) for entry in entries]
    (reader, writer), respelled = pipeline.tokenizers, searcher.rules.respelled
    encoded = [(reader.encode(x.source), respelled(writer.encode(x.target))) for x in pairs]
    short = [ids for ids in encoded if max(map(len, ids)) <= LONGEST_PAIR]
    sources = [Source(ids, pipeline.profile.tag) for ids, _ in short]
    readings = iter(searcher.read(sources, [ids for _, ids in short]))
    return [
        _guide(pipeline, check, pair, ids, *next(readings))
        if max(map(len, ids)) <= LONGEST_PAIR
        else None
        for pair, ids in zip(pairs, encoded, strict=True)
    ]


def _guide(
    pipeline: Pipeline,
    check: CoverageCheck | None,
    pair: Pair,
    ids: tuple[Ids, ...],
    voters: Voters,
    attention: np.ndarray,
) -> Guide:
    """The word table aligns the words that it can, and attention the others."""
    words = [_ranges([word.span() for word in _WORD.finditer(text)]) for text in pair]
    of_source, of_target = map(_words_of_pieces, pipeline.tokenizers, ids, pair, words)
    alignment, lesson = of_target.T @ attention @ of_source, None
    if check:
        read = check.table.source.entries.tokens(pair.source)
        written = check.table.target.entries.tokens(pair.target)
        entries = [token.entry for token in read], [token.entry for token in written]
        strengths = check.table.strengths(*entries)
        lesson = Lesson.of(*entries, strengths)
        links = (
            _words_of_tokens(written, words[1]).T @ strengths.T @ _words_of_tokens(read, words[0])
        )
        links[links < MIN_STRENGTH] = 0
        alignment *= np.where(links.any(0), ATTENTION_TO_LINKED, 1)
        alignment = np.where(links.any(1, keepdims=True), links * (alignment + 0.01), alignment)
    return Guide(*map(words_of, pair), ids[1], voters, _shares(alignment), of_target, lesson)


def _words_of_pieces(tokenizer: Tokenizer, ids: Ids, text: str, words: np.ndarray) -> np.ndarray:
    """[pieces + 1, words]. The end of sentence lies in no word."""
    starts = [*tokenizer.starts(ids, text), len(text), len(text)]
    return _shares(_overlaps(np.array([starts[:-1], starts[1:]]), words))


def _words_of_tokens(tokens: list[Token], words: np.ndarray) -> np.ndarray:
    return _overlaps(_ranges([token[1:] for token in tokens]), words)


def _ranges(ranges: list) -> np.ndarray:
    """[2, ranges]: their starts and their ends."""
    return np.array(ranges, int).reshape(-1, 2).T


def _overlaps(ranges: np.ndarray, others: np.ndarray) -> np.ndarray:
    return ((ranges[0, :, None] < others[1]) & (ranges[1, :, None] > others[0])).astype(np.float32)


def _shares(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(rows.sum(1, keepdims=True), 1e-9)
