"""Beam search. A beam of one is greedy search.

Each sentence has `beam` places. A hypothesis that ends keeps one of them for good, so the beam
narrows as results come in. Only live hypotheses are rows of the model's batch: the work follows
what is left to search, not the longest sentence.
"""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from seq2rnn.layers.scan import scan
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
    """The unfinished hypotheses, a row for each."""

    place: tf.Tensor  # [rows, 2]: the sentence, and the rank within it
    total: tf.Tensor  # [rows]: the log-probability so far
    piece: tf.Tensor  # [rows]: the last one
    state: Any


class _Done(NamedTuple):
    """What the search needs to know of the hypotheses that have ended."""

    room: tf.Tensor  # [batch, 1]: the places that they have left
    best: tf.Tensor  # [batch, 1]: their best score


class _Trail(NamedTuple):
    """For each step, sentence and rank: how the hypothesis there came about."""

    parent: Any  # the rank that it had a step before
    piece: Any
    score: Any  # -inf unless it ends here


def beam_search(problem: Problem, beam: Beam) -> Hypotheses:
    """Each sentence's results, best first."""
    batch = tf.shape(problem.limit)[0]
    grid, ranks, sentences = (
        tf.stack([batch, beam.size]),
        tf.range(beam.size),
        tf.range(batch)[:, None],
    )
    count = tf.minimum(beam.size, problem.banned.shape[0])  # of continuations for each row
    nothing = tf.fill([batch, beam.size, count], -math.inf)
    only_first = tf.one_hot(0, count, 0.0, -math.inf)
    first_cell, by_sentence = sentences * beam.size, tf.stack([batch, -1])

    def advance(length: tf.Tensor, live: _Live, done: _Done, trail: _Trail) -> tuple:
        sentence = tf.gather(live.place, 0, axis=1)
        logits, state = problem.step(live.piece, sentence, live.state)
        log_probabilities = tf.nn.log_softmax(logits)
        gains, pieces = top_k(log_probabilities + problem.bans(length), count)  # [rows, count]
        full = tf.expand_dims(tf.gather(problem.limit, sentence) <= length, 1)  # These must end.
        ending = tf.gather(log_probabilities, [problem.end_id], axis=1) + only_first
        gains, pieces = tf.where(full, ending, gains), tf.where(full, problem.end_id, pieces)

        # Rank each sentence's continuations over all its rows. From here on, [batch, beam].
        totals = tf.tensor_scatter_nd_update(
            nothing, live.place, tf.expand_dims(live.total, 1) + gains
        )
        total, choice = tf.math.top_k(tf.reshape(totals, by_sentence), beam.size)
        parent = choice // count
        row_at = tf.scatter_nd(live.place, tf.range(tf.size(sentence)), grid)
        row = tf.gather(tf.reshape(row_at, [-1]), first_cell + parent)
        piece = tf.gather(tf.reshape(pieces, [-1]), row * count + choice % count)

        scale = tf.cast(length, tf.float32) ** beam.length_penalty
        leader = tf.maximum(tf.reduce_max(total, 1, keepdims=True), scale * done.best)
        kept = (ranks < done.room) & (total > leader - beam.margin)
        ended = kept & tf.equal(piece, problem.end_id)
        score = tf.where(ended, total / scale, -math.inf)
        done = _Done(
            done.room - tf.reduce_sum(tf.cast(ended, tf.int32), 1, keepdims=True),
            tf.maximum(done.best, tf.reduce_max(score, 1, keepdims=True)),
        )
        written = zip(trail, (parent, piece, score), strict=True)
        trail = _Trail(*(array.write(length - 1, x) for array, x in written))

        place = tf.cast(tf.where(tf.not_equal(kept, ended)), tf.int32)
        total, piece, row = (tf.gather_nd(x, place) for x in (total, piece, row))
        return length + 1, _Live(place, total, piece, take_rows(state, row)), done, trail

    place = tf.pad(sentences, [[0, 0], [0, 1]])
    live = _Live(place, tf.zeros([batch]), tf.fill([batch], problem.end_id), problem.state)
    done = _Done(tf.fill([batch, 1], beam.size), tf.fill([batch, 1], -math.inf))
    trail = _Trail(
        *(tf.TensorArray(t, 0, dynamic_size=True) for t in (tf.int32, tf.int32, tf.float32))
    )
    *_, trail = tf.while_loop(
        lambda length, live, *_: tf.size(live.piece) > 0,
        advance,
        (1, open_rows(live), open_rows(done), trail),
    )
    return _trace_back(_Trail(*(array.stack() for array in trail)), beam.size, problem.end_id)


def _trace_back(trail: _Trail, beam: tf.Tensor, end_id: int) -> Hypotheses:
    """Picks the best ends in a trail of [time, batch, beam], and follows each to its start."""
    time, batch = tf.shape(trail.score)[0], tf.shape(trail.score)[1]
    score, end = tf.math.top_k(tf.reshape(tf.transpose(trail.score, [1, 0, 2]), [batch, -1]), beam)
    length = tf.where(score > -math.inf, end // beam + 1, 0)
    first_cell = tf.range(batch)[:, None] * beam

    def step_back(inputs: tuple, cell: tf.Tensor) -> tuple[tuple[tf.Tensor], tf.Tensor]:
        parent_cell, piece, within = inputs
        return (tf.gather(piece, cell),), tf.where(within, tf.gather(parent_cell, cell), cell)

    within = tf.range(time)[:, None, None] < length
    inputs = (
        *(tf.reshape(x, [time, -1]) for x in (first_cell + trail.parent, trail.piece)),
        within,
    )
    (ids,), _ = scan(step_back, inputs, first_cell + end % beam, outputs=(tf.int32,), reverse=True)
    return Hypotheses(tf.transpose(tf.where(within, ids, end_id), [1, 2, 0]), length, score)
