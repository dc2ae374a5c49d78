"""Beam search. A beam of one is greedy search.

Each sentence has `beam` places. A hypothesis that ends keeps one of them for good, so the beam
narrows as results come in. Only live hypotheses are rows of the model's batch: the work follows
what is left to search, not the longest sentence.
"""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from seq2rnn.search.step import Hypotheses, Problem, open_rows, take_rows
from seq2rnn.search.top_k import top_k


class Beam(NamedTuple):
    """The settings of a search. They may be tensors, so that changing them needs no new trace."""

    size: Any = 5
    length_penalty: Any = 1.0
    """A result's score is its log-probability over its length to this power."""
    margin: Any = math.inf
    """A hypothesis this many nats behind its sentence's best is dropped."""


class _Live(NamedTuple):
    sentence: tf.Tensor  # [rows]
    place: tf.Tensor  # [rows], within the sentence's beam
    log_probability: tf.Tensor  # [rows]
    piece: tf.Tensor  # [rows], the last one
    ids: tf.Tensor  # [rows, time so far]
    state: Any


def beam_search(problem: Problem, beam: Beam) -> Hypotheses:
    """Each sentence's results, best first."""
    batch, longest = tf.shape(problem.limit)[0], tf.reduce_max(problem.limit)
    live = _Live(
        sentence=tf.range(batch),
        place=tf.zeros([batch], tf.int32),
        log_probability=tf.zeros([batch]),
        piece=tf.fill([batch], problem.end_id),
        ids=tf.zeros([batch, 0], tf.int32),
        state=problem.state,
    )
    done = Hypotheses(
        ids=tf.fill([batch, beam.size, longest], problem.end_id),
        length=tf.zeros([batch, beam.size], tf.int32),
        score=tf.fill([batch, beam.size], -math.inf),
    )

    def advance(length: tf.Tensor, live: _Live, done: Hypotheses) -> tuple:
        logits, state = problem.step(live.piece, live.sentence, live.state)
        gains, pieces = _continuations(problem, logits, live.sentence, length, beam.size)
        totals = live.log_probability[:, None] + gains  # [rows, continuations]
        best, parent, piece = _rank(totals, pieces, live, batch, beam.size)  # [batch, beam] each

        scale = tf.cast(length, tf.float32) ** beam.length_penalty
        filled = tf.reduce_sum(tf.minimum(done.length, 1), 1, keepdims=True)
        leader = tf.maximum(best[:, :1], scale * tf.reduce_max(done.score, 1, keepdims=True))
        kept = (tf.range(beam.size) < beam.size - filled) & (best > leader - beam.margin)
        ends = tf.equal(piece, problem.end_id)

        ended = _where(kept & ends)
        free_place = filled + tf.cumsum(tf.cast(ends, tf.int32), 1, exclusive=True)
        places = tf.stack([ended[:, 0], tf.gather_nd(free_place, ended)], 1)
        ids = tf.gather(live.ids, tf.gather_nd(parent, ended))
        results = Hypotheses(
            tf.pad(ids, [[0, 0], [0, longest - length + 1]], constant_values=problem.end_id),
            tf.fill(tf.shape(ended)[:1], length),
            tf.gather_nd(best, ended) / scale,
        )
        done = tf.nest.map_structure(
            lambda all_, new: tf.tensor_scatter_nd_update(all_, places, new), done, results
        )

        going = _where(kept & ~ends)
        best, parent, piece = (tf.gather_nd(x, going) for x in (best, parent, piece))
        ids = tf.concat([tf.gather(live.ids, parent), piece[:, None]], 1)
        live = _Live(*tf.unstack(going, axis=1), best, piece, ids, take_rows(state, parent))
        return length + 1, live, done

    _, _, done = tf.while_loop(
        lambda length, live, done: tf.size(live.sentence) > 0,
        advance,
        (1, live, done),
        shape_invariants=(
            tf.TensorShape([]),
            open_rows(live)._replace(ids=tf.TensorShape([None, None])),
            open_rows(done),
        ),
    )
    order = tf.math.top_k(done.score, beam.size).indices
    return Hypotheses(*(tf.gather(x, order, batch_dims=1) for x in done))


def _continuations(
    problem: Problem, logits: tf.Tensor, sentence: tf.Tensor, length: tf.Tensor, beam: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Each row's likeliest pieces and their log-probabilities. At the limit, only the end."""
    log_probabilities = tf.nn.log_softmax(logits)
    count = tf.minimum(beam, logits.shape[1])
    gains, pieces = top_k(tf.nn.bias_add(log_probabilities, problem.bans(length)), count)
    full = (tf.gather(problem.limit, sentence) <= length)[:, None]
    ending = log_probabilities[:, problem.end_id, None] + tf.one_hot(0, count, 0.0, -math.inf)
    return tf.where(full, ending, gains), tf.where(full, problem.end_id, pieces)


def _rank(
    totals: tf.Tensor, pieces: tf.Tensor, live: _Live, batch: tf.Tensor, beam: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Each sentence's best continuations over all its rows: their totals, rows and pieces."""
    rows, count = tf.shape(totals)[0], tf.shape(totals)[1]
    places = tf.stack([live.sentence, live.place], 1)
    grid = tf.tensor_scatter_nd_update(tf.fill([batch, beam, count], -math.inf), places, totals)
    best, choice = tf.math.top_k(tf.reshape(grid, [batch, -1]), beam)
    row_at = tf.scatter_nd(places, tf.range(rows), [batch, beam])
    parent = tf.gather(tf.reshape(row_at, [-1]), tf.range(batch)[:, None] * beam + choice // count)
    return best, parent, tf.gather(tf.reshape(pieces, [-1]), parent * count + choice % count)


def _where(condition: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.where(condition), tf.int32)
