from collections.abc import Callable
from typing import TypeVar

import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.dropout import QUIET, Noise
from seq2rnn.layers.embedding import Embedding
from seq2rnn.search.step import take_rows

T = TypeVar("T")


def embed(
    embedding: Embedding,
    ids: tf.Tensor,
    config: ModelConfig,
    noise: Noise,
    then: Callable[[tf.Tensor], T],
) -> T:
    """Embeds pieces with dropout, and applies `then`, which must treat each vector by itself.

    Without dropout equal pieces give equal results, so each distinct one is worked out once.
    """
    if noise is QUIET:
        distinct, index = tf.unique(tf.reshape(ids, [-1]))
        return take_rows(then(embedding.call(distinct)), tf.reshape(index, tf.shape(ids)))
    embedded = noise.drop(embedding.call(ids), config.word_dropout, whole_vectors=True)
    return then(noise.drop(embedded, config.embedding_dropout))
