from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf


class PaddedBatch(NamedTuple):
    """Sentences of ids. Each ends with its language's end of sentence, and padding follows."""

    ids: tf.Tensor  # [batch, time]
    length: tf.Tensor  # [batch], the end of sentence included

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[int]], end_id: int) -> "PaddedBatch":
        """From lists of ids that have no end of sentence."""
        lengths = np.array([len(row) + 1 for row in rows], np.int32)
        ids = [[*row, *[end_id] * (lengths.max() - len(row))] for row in rows]
        return cls(tf.constant(ids, tf.int32), tf.constant(lengths))

    @classmethod
    def from_ids(cls, ids: tf.Tensor, end_id: int) -> "PaddedBatch":
        """From padded ids. Each row ends at its first `end_id`."""
        ids = tf.cast(ids, tf.int32)
        ends_before = tf.cumsum(tf.cast(ids == end_id, tf.int32), 1, exclusive=True)
        return cls(ids, tf.reduce_sum(tf.cast(ends_before == 0, tf.int32), 1))

    @property
    def shape(self) -> tf.Tensor:
        return tf.shape(self.ids)

    @property
    def mask(self) -> tf.Tensor:
        """[batch, time]: false at padding."""
        return tf.sequence_mask(self.length, self.shape[1])


BATCH_SPEC = PaddedBatch(tf.TensorSpec([None, None], tf.int32), tf.TensorSpec([None], tf.int32))
"""A signature with no fixed sizes, so that one trace serves every batch."""
