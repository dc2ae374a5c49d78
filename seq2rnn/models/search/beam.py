"""Beam search. A beam of one is greedy search.

Each sentence has `beam` places. A hypothesis that ends keeps one of them for good, so the beam
narrows as results come in. Only live hypotheses are rows of the model's batch: the work follows
what is left to search, not the longest sentence.
"""

import math
from typing import Any, NamedTuple

import tensorflow as tf

from seq2rnn.layers.scan import scan
from seq2rnn.models.search.constraints import BANNED
from seq2rnn.models.search.step import Hypotheses, SearchProblem, open_rows, take_rows


class Beam(NamedTuple):
    """The options of a search. They may be tensors, so that changing them needs no new trace."""

    size: Any = 5
    length_penalty: Any = 1.0
    """A result's score is its log-probability over its length to this power."""
    margin: Any = math.inf
    """A hypothesis this many nats behind its sentence's best is dropped."""


BEAM_SPEC = Beam(*(tf.TensorSpec([], dtype) for dtype in ("int32", "float32", "float32")))


class _Live(NamedTuple):
    """The unfinished hypotheses, a row for each."""

    place: tf.Tensor  # [rows, 2]: the sentence, and the rank within it
    total: tf.Tensor  # [rows]: the log-probability so far
    piece: tf.Tensor  # [rows]: the last one
    owed: tf.Tensor  # [rows, required]: the pieces that it must still write
    state: Any


class _Finished(NamedTuple):
    """What the search needs to know of the hypotheses that have ended."""

    room: tf.Tensor  # [batch, 1]: the places that they have left
    best: tf.Tensor  # [batch, 1]: their best score


class _Backpointers(NamedTuple):
    """For each step, sentence and rank: how the hypothesis there came about."""

    parent: Any  # the rank that it had a step before
    piece: Any
    score: Any  # -inf unless it ends here


def beam_search(problem: SearchProblem, beam: Beam) -> Hypotheses:
    """Each sentence's results, best first."""
    search = _Search(problem, beam)
    *_, backpointers = tf.while_loop(
        lambda length, live, *_: tf.size(live.piece) > 0, search.advance, search.start()
    )
    return search.trace_back(
        _Backpointers(*(tf.transpose(x.stack(), [1, 0, 2]) for x in backpointers))
    )


class _Search:
    """The stages of a search, with the tensors that stay the same from step to step."""

    def __init__(self, problem: SearchProblem, beam: Beam) -> None:
        self.problem, self.beam, self.constraints = problem, beam, problem.constraints
        self.margin = tf.minimum(beam.margin, -BANNED / 2)  # This drops what is banned.
        self.batch, self.limits = tf.shape(problem.limit)[0], problem.limit[:, None]
        self.grid = tf.stack([self.batch, beam.size])
        self.ranks, self.sentences = tf.range(beam.size), tf.range(self.batch)[:, None]
        self.first_cell = self.sentences * beam.size  # of each sentence, in a flattened grid
        self.strides = tf.stack([beam.size, 1])
        self.count = tf.minimum(beam.size, self.constraints.vocab)  # of continuations of a row
        self.no_totals = tf.fill([self.batch, beam.size, self.count], -math.inf)
        self.only_first = tf.one_hot(0, self.count, 0.0, -math.inf)

    def start(self) -> tuple[int, _Live, _Finished, _Backpointers]:
        batch, problem = self.batch, self.problem
        place = tf.pad(self.sentences, [[0, 0], [0, 1]])
        end, owed = tf.fill([batch], problem.end_id), self.constraints.counts
        live = _Live(place, tf.zeros([batch]), end, owed, problem.state)
        finished = _Finished(tf.fill([batch, 1], self.beam.size), tf.fill([batch, 1], -math.inf))
        dtypes = _Backpointers(parent=tf.int32, piece=tf.int32, score=tf.float32)
        backpointers = _Backpointers(
            *(tf.TensorArray(dtype, 0, dynamic_size=True) for dtype in dtypes)
        )
        return 1, open_rows(live), open_rows(finished), backpointers

    def advance(
        self, length: tf.Tensor, live: _Live, finished: _Finished, backpointers: _Backpointers
    ) -> tuple:
        """Chooses every hypothesis's `length`-th piece."""
        totals, pieces, state = self.extend(live, length)
        total, parent, row, piece = self.rank(live, totals, pieces)  # [batch, beam], best first

        scale = tf.cast(length, tf.float32) ** self.beam.length_penalty
        leader = tf.maximum(tf.reduce_max(total, 1, keepdims=True), scale * finished.best)
        kept = (self.ranks < finished.room) & (total > leader - self.margin)
        ended = kept & tf.equal(piece, self.problem.end_id)

        score = tf.where(ended, total / scale, -math.inf)
        written = zip(backpointers, (parent, piece, score), strict=True)
        backpointers = _Backpointers(*(array.write(length - 1, x) for array, x in written))
        finished = _Finished(
            room=finished.room - tf.reduce_sum(tf.cast(ended, tf.int32), 1, keepdims=True),
            best=tf.maximum(finished.best, tf.reduce_max(score, 1, keepdims=True)),
        )

        place = tf.cast(tf.where(kept & ~ended), tf.int32)
        cell = tf.reduce_sum(place * self.strides, 1)
        total, piece, row = (_pick(x, cell) for x in (total, piece, row))
        owed = self.constraints.advance(tf.gather(live.owed, row), piece)
        live = _Live(place, total, piece, owed, take_rows(state, row))
        return length + 1, live, finished, backpointers

    def extend(self, live: _Live, length: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, Any]:
        """Each row's likeliest continuations [rows, count]: their totals, pieces and state."""
        problem, sentence = self.problem, tf.gather(live.place, 0, axis=1)
        logits, state = problem.step(live.piece, sentence, live.state)
        log_probabilities = tf.nn.log_softmax(logits)
        limit = tf.gather(self.limits, sentence)
        bans = self.constraints.bans(log_probabilities, live.owed, length, limit)
        gains, pieces = self.constraints.top_k(log_probabilities, bans, self.count)

        full = limit <= length  # These must end.
        ending = tf.gather(log_probabilities, [problem.end_id], axis=1) + self.only_first
        totals = tf.expand_dims(live.total, 1) + tf.where(full, ending, gains)
        return totals, tf.where(full, problem.end_id, pieces), state

    def rank(self, live: _Live, totals: tf.Tensor, pieces: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """Each sentence's best continuations: their totals, parents' ranks and rows, and pieces."""
        totals = tf.tensor_scatter_nd_update(self.no_totals, live.place, totals)
        total, choice = tf.math.top_k(tf.reshape(totals, [self.batch, -1]), self.beam.size)
        parent = choice // self.count
        row_at = tf.scatter_nd(live.place, tf.range(tf.size(live.piece)), self.grid)
        row = _pick(row_at, self.first_cell + parent)
        return total, parent, row, _pick(pieces, row * self.count + choice % self.count)

    def trace_back(self, backpointers: _Backpointers) -> Hypotheses:
        """Picks the best ends, and follows the backpointers [batch, time, beam] to their starts."""
        scores = tf.reshape(backpointers.score, [self.batch, -1])
        score, end = tf.math.top_k(scores, self.beam.size)
        length = tf.where(score > -math.inf, end // self.beam.size + 1, 0)
        within = tf.range(tf.shape(backpointers.score)[1])[:, None] < length[:, None]

        def step_back(inputs: tuple, cell: tf.Tensor) -> tuple[tuple[tf.Tensor], tf.Tensor]:
            parent_cell, piece, inside = inputs
            return (_pick(piece, cell),), tf.where(inside, _pick(parent_cell, cell), cell)

        inputs = (self.first_cell[:, None] + backpointers.parent, backpointers.piece, within)
        last_cell = self.first_cell + end % self.beam.size
        (ids,), _ = scan(step_back, inputs, last_cell, outputs=(tf.int32,), reverse=True)
        ids = tf.where(within, ids, self.problem.end_id)
        return Hypotheses(tf.transpose(ids, [0, 2, 1]), length, score)


def _pick(table: tf.Tensor, cells: tf.Tensor) -> tf.Tensor:
    """The entries of a table, counted row by row."""
    return tf.gather(tf.reshape(table, [-1]), cells)
