from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from seq2rnn.corpus.encoded import Encoded


class Sentences(NamedTuple):
    """A padded batch. Each sentence's last piece is its language's end of sentence."""

    ids: tf.Tensor  # [batch, time]
    length: tf.Tensor  # [batch]

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], end_id: int) -> "Sentences":
        """From pieces without their ends."""
        return cls(*map(tf.constant, Encoded(rows, end_id).padded(np.arange(len(rows)))))

    @property
    def real(self) -> tf.Tensor:
        return tf.sequence_mask(self.length, tf.shape(self.ids)[1])


SENTENCES = Sentences(tf.TensorSpec([None, None], tf.int32), tf.TensorSpec([None], tf.int32))
"""A signature with open shapes, so that one trace serves every batch."""
