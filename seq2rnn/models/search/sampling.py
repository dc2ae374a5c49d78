"""Sampling: each piece is drawn from the model's distribution, sharpened and trimmed on request."""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from seq2rnn.models.search.step import Hypotheses, SearchProblem, open_rows, take_rows


class Sampler(NamedTuple):
    """The options of sampling. They may be tensors, so that changing them needs no new trace."""

    temperature: Any = 1.0
    top_k: Any = 0
    """Draw from this many of the likeliest pieces; 0 means all."""
    top_p: Any = 1.0
    """Draw from the fewest likeliest pieces that hold this share (Holtzman et al. 2020)."""
    length_penalty: Any = 1.0


SAMPLER_SPEC = Sampler(*(tf.TensorSpec([], x) for x in ("float32", "int32", "float32", "float32")))


def sample(problem: SearchProblem, sampler: Sampler, uniforms: tf.Tensor) -> Hypotheses:
    """One result for each sentence, scored by the model's own distribution.

    All randomness comes from `uniforms` [batch, time], which lie in [0, 1). So a sentence's result
    does not depend on the batch that it is in.
    """
    batch, longest = tf.shape(problem.limit)[0], tf.reduce_max(problem.limit)
    constraints = problem.constraints

    def advance(t: tf.Tensor, live: tuple, ids: tf.Tensor, total: tf.Tensor) -> tuple:
        previous, sentence, owed, state = live
        logits, state = problem.step(previous, sentence, state)
        log_probabilities = tf.nn.log_softmax(logits)
        uniform = tf.gather(uniforms[:, t], sentence)
        limit = tf.gather(problem.limit, sentence)
        bans = constraints.bans(log_probabilities, owed, t + 1, limit[:, None])
        allowed = constraints.apply(log_probabilities, bans)
        piece = tf.where(limit > t + 1, _draw(allowed, uniform, sampler), problem.end_id)

        gain = tf.gather(log_probabilities, piece, batch_dims=1)
        total = tf.tensor_scatter_nd_add(total, sentence[:, None], gain)
        cells = tf.stack([sentence, tf.fill(tf.shape(sentence), t)], 1)
        ids = tf.tensor_scatter_nd_update(ids, cells, piece)
        going = tf.where(tf.not_equal(piece, problem.end_id))[:, 0]
        live = piece, sentence, constraints.advance(owed, piece), state
        return t + 1, take_rows(live, going), ids, total

    live = (tf.fill([batch], problem.end_id), tf.range(batch), constraints.counts, problem.state)
    results = (tf.fill([batch, longest], problem.end_id), tf.zeros([batch]))
    _, _, ids, total = tf.while_loop(
        lambda t, live, *_: tf.size(live[0]) > 0,
        advance,
        (0, *open_rows((live, *results))),
    )
    length = 1 + tf.math.count_nonzero(ids - problem.end_id, 1, dtype=tf.int32)
    score = total / tf.cast(length, tf.float32) ** sampler.length_penalty
    return Hypotheses(ids[:, None], length[:, None], score[:, None])


def _draw(logits: tf.Tensor, uniform: tf.Tensor, sampler: Sampler) -> tf.Tensor:
    """Lays the pieces' probabilities end to end, and picks the one where `uniform` [rows] falls."""
    vocab = logits.shape[1]
    count = tf.where(sampler.top_k > 0, tf.minimum(sampler.top_k, vocab), vocab)
    ranked, pieces = tf.math.top_k(logits, count)
    ranked = (ranked - ranked[:, :1]) / sampler.temperature
    before = tf.cumsum(tf.nn.softmax(ranked), 1, exclusive=True)
    ends = tf.cumsum(tf.exp(tf.where(before < sampler.top_p, ranked, -math.inf)), 1)
    rank = tf.math.count_nonzero(ends < uniform[:, None] * ends[:, -1:], 1, dtype=tf.int32)
    return tf.gather(pieces, rank, batch_dims=1)
