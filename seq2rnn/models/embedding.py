from collections.abc import Callable
from typing import TypeVar

import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.layers.dropout import NO_DROPOUT, Dropout
from seq2rnn.layers.embedding import Embedding
from seq2rnn.models.search.step import take_rows

T = TypeVar("T")


def embed(
    embedding: Embedding,
    ids: tf.Tensor,
    architecture: Architecture,
    dropout: Dropout,
    project: Callable[[tf.Tensor], T] = lambda embedded: embedded,
) -> T:
    """Embeds pieces with dropout, and applies `project`, which must treat each vector by itself.

    Without dropout equal pieces give equal results, so each distinct piece is computed once.
    XLA cannot do that, since it needs fixed shapes.
    """
    has_dropout = architecture.word_dropout or architecture.embedding_dropout
    if dropout is NO_DROPOUT or not (has_dropout or dropout.xla):
        distinct, index = tf.unique(tf.reshape(ids, [-1]))
        return take_rows(project(embedding.call(distinct)), tf.reshape(index, tf.shape(ids)))
    embedded = dropout(embedding.call(ids), architecture.word_dropout, whole_vectors=True)
    return project(dropout(embedded, architecture.embedding_dropout))
