"""Judges a beam's results by the word table, as `inference.coverage` does."""

from typing import Any

import tensorflow as tf

from seq2rnn.export.graph.strings import Matches, look_up
from seq2rnn.export.graph.words import hash_of
from seq2rnn.inference.coverage import FLOOR, INVENTION_WEIGHT, OMISSION_WEIGHT, CoverageCheck
from seq2rnn.text import known_words
from seq2rnn.text.word_table import Entries

_RUN = r"\p{Lu}(?:\.\p{Lu})+\b|[\pL\pM\pN_]+|\b['’]\w\w?\b|[^\pZ]"
_PADDING = -1


def coverage_cost(
    source: tf.Tensor, translations: tf.Tensor, check: CoverageCheck, tokenizers: list
) -> tf.Tensor:
    """[batch, beam]: the cost of each of the translations [batch, beam] of `source` [batch]."""
    table, (batch, beam) = check.table, tf.unstack(tf.shape(translations), 2)
    read = _encode(source, table.source.entries, tokenizers[0])[:, None]  # [batch, 1, source]
    written = _encode(tf.reshape(translations, [-1]), table.target.entries, tokenizers[1])
    written = tf.reshape(written, [batch, beam, tf.shape(written)[1]])  # [batch, beam, target]
    keys, strengths = table.by_key
    pairs = read[..., None] * len(table.target.entries) + written[:, :, None]
    pairs = tf.where(written[:, :, None] == _PADDING, tf.cast(_PADDING, tf.int64), pairs)
    links = look_up(keys[:-1], strengths[:-1], pairs, 0.0)  # [batch, beam, source, target]
    omitted = _cost(read, tf.reduce_sum(links, 3), check.source_weights.tolist())
    invented = _cost(written, tf.reduce_sum(links, 2), check.target_weights.tolist())
    length = tf.reduce_sum(tf.cast(read != _PADDING, tf.float32), 2)
    return (OMISSION_WEIGHT * omitted + INVENTION_WEIGHT * invented) / (length + 1)


def _encode(text: tf.Tensor, entries: Entries, tokenizer: Any) -> tf.Tensor:
    """[texts, entries]. A word that the table lacks counts as its pieces."""
    runs = Matches(text, _RUN)
    hashes = list(map(known_words.hash_of, entries.numbers))
    numbers = look_up(hashes, list(entries.numbers.values()), hash_of(runs.found), _PADDING)
    is_word = numbers != _PADDING
    pieces = tokenizer.tokenize(tf.where(is_word, "", runs.found))
    words = tf.RaggedTensor.from_tensor(numbers[:, None], tf.cast(is_word, tf.int64))
    return tf.cast(runs.by_text(tf.concat([words, pieces], 1)).to_tensor(_PADDING), tf.int64)


def _cost(entries: tf.Tensor, strengths: tf.Tensor, weights: list[float]) -> tf.Tensor:
    """An entry that comes twice needs two partners."""
    counts = tf.reduce_sum(tf.cast(entries[..., None] == entries[:, :, None], tf.float32), -1)
    costs = -tf.math.log(tf.minimum(strengths / counts + FLOOR, 1))
    return tf.reduce_sum(costs * tf.gather([0.0, *weights], entries + 1), -1)
