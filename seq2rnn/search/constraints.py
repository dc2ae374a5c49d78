"""What a search may not write, and what it must write before it ends."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

BANNED = -1e9
"""Is added to the log-probability of a banned piece. Unlike -inf, it can be multiplied by zero."""
_LOG_HALF = float(np.log(0.5))


class Constraints:
    """Each hypothesis carries `owed` [required]: how often it must still write each required piece.

    Args:
        banned: [vocab] of booleans, for the pieces that may never be written.
        required: the pieces that must be written just as often as `counts` [batch, required] says.
    """

    def __init__(
        self,
        end_id: int,
        banned: np.ndarray,
        counts: tf.Tensor,
        required: Sequence[int] = (),
    ) -> None:
        self.end_id, self.counts, self.required = end_id, counts, np.array(required, np.int32)
        pieces = np.arange(len(banned))
        is_required = pieces == self.required[:, None]  # [required, vocab]
        # These rows say what each of the conditions in `apply` bans.
        rules = [*is_required, pieces == end_id, ~is_required.any(0), banned & ~is_required.any(0)]
        self._rules = tf.constant(BANNED * np.array(rules), tf.float32)

    @property
    def vocab(self) -> int:
        return self._rules.shape[1]

    def apply(
        self, log_probabilities: tf.Tensor, owed: tf.Tensor, length: tf.Tensor, limit: tf.Tensor
    ) -> tf.Tensor:
        """Bans what cannot be the `length`-th piece of rows that may have `limit` [rows, 1] pieces.

        A row that owes pieces may not end. If it would rather end, or is running out of room, it
        may write only what it owes, or else it would ramble on. No row may end at its first piece.
        """
        debt = tf.reduce_sum(owed, 1, keepdims=True)
        owing = debt > 0
        would_end = tf.gather(log_probabilities, [self.end_id], axis=1) > _LOG_HALF
        hurried = owing & (would_end | (length + debt >= limit))
        conditions = [owed <= 0, owing | (length <= 1), hurried, tf.ones_like(owing)]
        return log_probabilities + tf.cast(tf.concat(conditions, 1), tf.float32) @ self._rules

    def advance(self, owed: tf.Tensor, piece: tf.Tensor) -> tf.Tensor:
        """What rows owe after they have written `piece` [rows]."""
        return owed - tf.cast(tf.equal(tf.expand_dims(piece, 1), self.required), tf.int32)
