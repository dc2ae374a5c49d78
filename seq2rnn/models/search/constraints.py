"""What a search may not write, and what it must write before it ends."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

BANNED = -1e9
"""Is added to the log-probability of a banned piece. Unlike -inf, it can be multiplied by zero."""
BLOCK = 40
_LOG_HALF = float(np.log(0.5))


class Constraints:
    """Each hypothesis carries `owed` [required]: how often it must still write each required piece.

    A row that owes pieces may not end. If it would rather end, or is running out of room, it may
    write only what it owes, or else it would ramble on. No row may end at its first piece.

    Args:
        banned: [vocab] of booleans, for the pieces that may never be written.
        required: the pieces that must be written just as often as `counts` [batch, required] says.
    """

    def __init__(
        self, end_id: int, banned: np.ndarray, counts: tf.Tensor, required: Sequence[int] = ()
    ) -> None:
        self.end_id, self.counts, self.required = end_id, counts, np.array(required, np.int32)
        self.vocab = len(banned)
        # Special pieces come first in a vocabulary. The long tail after them is banned as a whole
        # or not at all, so it takes only one column of the rules.
        special = 1 + max([end_id, *required, *np.flatnonzero(banned)])
        self._head = int(special + (self.vocab - special) % BLOCK)
        pieces = np.arange(self._head + 1)
        is_required = pieces == self.required[:, None]  # [required, head + 1]
        always = np.append(banned[: self._head], False) & ~is_required.any(0)
        rules = [*is_required, pieces == end_id, ~is_required.any(0), always]
        self._rules = tf.constant(BANNED * np.array(rules), tf.float32)

    def bans(
        self, log_probabilities: tf.Tensor, owed: tf.Tensor, length: tf.Tensor, limit: tf.Tensor
    ) -> tf.Tensor:
        """The bans on the `length`-th piece of rows that may have `limit` [rows, 1] pieces."""
        debt = tf.reduce_sum(owed, 1, keepdims=True)
        owing = debt > 0
        would_end = tf.gather(log_probabilities, [self.end_id], axis=1) > _LOG_HALF
        hurried = owing & (would_end | (length + debt >= limit))
        conditions = [owed <= 0, owing | (length <= 1), hurried, tf.ones_like(owing)]
        return tf.cast(tf.concat(conditions, 1), tf.float32) @ self._rules  # [rows, head + 1]

    def apply(self, log_probabilities: tf.Tensor, bans: tf.Tensor) -> tf.Tensor:
        columns = np.minimum(np.arange(self.vocab), self._head)
        return log_probabilities + tf.gather(bans, columns, axis=1)

    def top_k(
        self, log_probabilities: tf.Tensor, bans: tf.Tensor, k: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The k largest values of `apply` and their pieces, without a pass over the whole tail."""
        if self._head == self.vocab:
            return tf.math.top_k(self.apply(log_probabilities, bans), k)
        head, tail = tf.split(log_probabilities, [self._head, -1], 1)
        head_bans, tail_ban = tf.split(bans, [self._head, 1], 1)
        best, pieces = _top_k_by_blocks(tail, tf.minimum(k, tail.shape[1]))
        values, place = tf.math.top_k(tf.concat([head + head_bans, best + tail_ban], 1), k)
        from_tail = tf.gather(pieces, tf.maximum(place - self._head, 0), batch_dims=1)
        return values, tf.where(place < self._head, place, self._head + from_tail)

    def advance(self, owed: tf.Tensor, piece: tf.Tensor) -> tf.Tensor:
        """What rows owe after they have written `piece` [rows]."""
        return owed - tf.cast(tf.equal(tf.expand_dims(piece, 1), self.required), tf.int32)


def _top_k_by_blocks(x: tf.Tensor, k: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The k largest values in each row of x [rows, width], largest first, and their columns.

    A row is cut into blocks. Its k largest values lie in the k blocks with the largest maxima, and
    maxima are cheap, so only those blocks are ranked. On a CPU that is some ten times faster than
    `tf.math.top_k`. The width must be a multiple of `BLOCK`.
    """
    count = x.shape[1] // BLOCK
    blocks = tf.reshape(x, [-1, count, BLOCK])
    best = tf.math.top_k(tf.reduce_max(blocks, 2), tf.minimum(k, count)).indices  # [rows, k]
    finalists = tf.gather(blocks, best, batch_dims=1)  # [rows, k, BLOCK]
    values, place = tf.math.top_k(tf.reshape(finalists, [-1, tf.minimum(k, count) * BLOCK]), k)
    return values, tf.gather(best, place // BLOCK, batch_dims=1) * BLOCK + place % BLOCK
