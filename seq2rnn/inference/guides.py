"""A *guide* is an entry of the memory that the model has read, so that it can vote in a search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Ids, Source
from seq2rnn.decoding.votes import Reading
from seq2rnn.inference.coverage import CoverageCheck, Lesson
from seq2rnn.text.lazy import lazy
from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.pipeline import LONGEST_SENTENCE, Pipeline
from seq2rnn.text.scripts import UNSPACED, caseless
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer
from seq2rnn.text.word_table import MIN_STRENGTH, Token, WordTable
from seq2rnn.text.words import LETTER_OR_DIGIT

LONGEST_PAIR = 2 * LONGEST_SENTENCE
"""In pieces. A longer entry guides nothing."""
ATTENTION_TO_LINKED = 0.2
"""Attention counts for less where the table has already found the word's translation."""

_WORD = lazy(regex.compile, rf"[{UNSPACED}]\p{{M}}*+|{LETTER_OR_DIGIT}++|[\p{{S}}#%&*@?？؟]|\B-\B")
"""Unlike `words.WORD`, it takes all that changes a meaning: digits, signs and the question mark."""


class Guide(NamedTuple):
    source_words: list[str]
    target_words: list[str]
    target_ids: Ids
    reading: Reading
    alignment: np.ndarray
    """[target words, source words]: the share of each target word that translates each."""
    words_of_voters: np.ndarray
    """[voters, target words]: the share of each piece that lies in each word."""
    is_unwritable: np.ndarray
    """[target words]: whether it has a letter that the model's output layer lacks."""
    lesson: Lesson | None
    spans: list[str]
    slot_columns: np.ndarray
    """The source's spans, if it has several that all became slots, and the slots' columns."""


def words_of(text: str) -> list[str]:
    return list(map(caseless, _WORD.findall(text)))


def words_as_written(text: str) -> list[str]:
    return _WORD.findall(text)


def make_guides(
    pipeline: Pipeline, check: CoverageCheck | None, searcher: Searcher, entries: Sequence[Pair]
) -> list[Guide | None]:
    (reader, writer), rules = pipeline.tokenizers, searcher.rules
    usable = {}
    for entry in entries:
        pair = prepare_pair(pipeline, entry)
        ids = reader.encode(pair.source), rules.respelled(writer.encode(pair.target))
        if max(map(len, ids)) <= LONGEST_PAIR:
            usable[entry] = pair, ids
    tag, only_its_own = pipeline.profile.tag, np.zeros(0, np.int32)
    sources = [Source(ids[0], tag, shortlist=only_its_own) for _, ids in usable.values()]
    readings = searcher.read(sources, [ids[1] for _, ids in usable.values()])

    guides = {}
    for (entry, (pair, ids)), reading in zip(usable.items(), readings, strict=True):
        words = [_ranges([word.span() for word in _WORD.finditer(text)]) for text in pair]
        of_source, of_target = map(_words_of_pieces, pipeline.tokenizers, ids, pair, words)
        alignment, lesson = of_target.T @ reading.attention @ of_source, None
        if check:
            alignment, lesson = _with_table(check.table, pair, words, alignment)
        is_unwritable = of_target[:-1].T @ [not rules.can_write([x]) for x in ids[1]] > 0
        guides[entry] = Guide(
            words_of(pair.source),
            words_of(pair.target),
            ids[1],
            reading,
            _shares(alignment),
            of_target,
            is_unwritable,
            lesson,
            _spans(pipeline, entry.source, pair.source),
            rules.required,
        )
    return list(map(guides.get, entries))


def _spans(pipeline: Pipeline, source: str, prepared: str) -> list[str]:
    slots = sum(map(prepared.count, SLOTS))
    spans = [span.text for span in pipeline.encode(source).spans] if slots > 1 else []
    return spans if len(spans) == slots else []


def _with_table(
    table: WordTable, pair: Pair, words: list[np.ndarray], attention: np.ndarray
) -> tuple[np.ndarray, Lesson]:
    """The word table aligns the words that it can, and attention the others."""
    tokens = table.source.entries.tokens(pair.source), table.target.entries.tokens(pair.target)
    read, written = ([token.entry for token in side] for side in tokens)
    strengths, (of_source, of_target) = (
        table.strengths(read, written),
        map(_words_of, tokens, words),
    )
    links = of_target.T @ strengths.T @ of_source
    links[links < MIN_STRENGTH] = 0
    attention = attention * np.where(links.any(0), ATTENTION_TO_LINKED, 1)
    alignment = np.where(links.any(1, keepdims=True), links * (attention + 0.01), attention)
    return alignment, Lesson.of(read, written, strengths)


def _words_of_pieces(tokenizer: Tokenizer, ids: Ids, text: str, words: np.ndarray) -> np.ndarray:
    """[pieces + 1, words]. The end of sentence lies in no word."""
    starts = [*tokenizer.starts(ids, text), len(text), len(text)]
    return _shares(_overlaps(np.array([starts[:-1], starts[1:]]), words))


def _words_of(tokens: list[Token], words: np.ndarray) -> np.ndarray:
    return _overlaps(_ranges([token[1:] for token in tokens]), words)


def _ranges(ranges: list) -> np.ndarray:
    """[2, ranges]: their starts and their ends."""
    return np.array(ranges, int).reshape(-1, 2).T


def _overlaps(ranges: np.ndarray, others: np.ndarray) -> np.ndarray:
    return ((ranges[0, :, None] < others[1]) & (ranges[1, :, None] > others[0])).astype(np.float32)


def _shares(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(rows.sum(1, keepdims=True), 1e-9)
