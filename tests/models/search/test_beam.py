import itertools
import math

import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.models.search.beam import Beam, beam_search
from seq2rnn.models.search.constraints import Constraints


def search(model, beam):
    found = tf.function(lambda: beam_search(model.problem, beam), autograph=False)()
    return [
        [(score, tuple(ids[:n])) for ids, n, score in zip(*row, strict=True) if n]
        for row in zip(*(x.numpy().tolist() for x in found), strict=True)
    ]


def assert_same(found, expected):
    assert [ids for _, ids in found] == [ids for _, ids in expected]
    np.testing.assert_allclose([s for s, _ in found], [s for s, _ in expected], atol=1e-5)


def plain_beam_search(model, sentence, size, margin):
    """One sentence at a time, in lists."""
    live, done, limit = [()], [], model.limits[sentence]
    for length in range(1, limit + 1):
        pieces = [model.END] if length == limit else range(length == 1, model.vocab)
        grown = [(*ids, piece) for ids in live for piece in pieces]
        ranked = sorted(
            ((model.log_probability(sentence, ids), ids) for ids in grown), reverse=True
        )
        leader = max([total for total, _ in ranked] + [score * length for score, _ in done])
        kept = [
            (total, ids) for total, ids in ranked[: size - len(done)] if total > leader - margin
        ]
        done += [(total / length, ids) for total, ids in kept if ids[-1] == model.END]
        live = [ids for _, ids in kept if ids[-1] != model.END]
    return sorted(done, reverse=True)


@pytest.mark.parametrize("penalty", [0.0, 0.6, 1.0])
def test_a_wide_beam_finds_what_exhaustive_search_finds(script, penalty):
    model = script([4, 2, 3], vocab=5, banned=[2])
    for sentence, found in enumerate(search(model, Beam(60, penalty))):
        lengths = range(1, model.limits[sentence])
        every = [(*ids, 0) for n in lengths for ids in itertools.product([1, 3, 4], repeat=n)]
        scored = [
            (model.log_probability(sentence, ids) / len(ids) ** penalty, ids) for ids in every
        ]
        assert_same(found, sorted(scored, reverse=True))


def test_a_wide_beam_finds_every_way_to_write_what_is_required_without_rambling(script):
    counts = [[1, 1], [2, 0], [0, 0]]
    model = script([5, 5, 3], vocab=5, required=[3, 4], counts=counts)

    def is_allowed(sentence, ids):
        would_end = (
            model.next_log_probabilities(sentence, ids[:t])[0] > math.log(0.5)
            for t, piece in enumerate(ids)
            if piece in (1, 2) and {3, 4} & set(ids[t:])
        )
        return [ids.count(3), ids.count(4)] == counts[sentence] and not any(would_end)

    for sentence, found in enumerate(search(model, Beam(100))):
        lengths = range(1, model.limits[sentence])
        every = [(*ids, 0) for n in lengths for ids in itertools.product([1, 2, 3, 4], repeat=n)]
        allowed = [ids for ids in every if is_allowed(sentence, ids)]
        scored = [(model.log_probability(sentence, ids) / len(ids), ids) for ids in allowed]
        assert_same(found, sorted(scored, reverse=True))


@pytest.mark.parametrize("margin", [math.inf, 1.5])
@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_narrow_beam_equals_its_plain_twin(script, size, margin):
    model = script([9, 2, 12, 5, 7, 12, 8, 3], vocab=6, seed=size)
    for sentence, found in enumerate(search(model, Beam(size, 1.0, margin))):
        assert_same(found, plain_beam_search(model, sentence, size, margin))


@pytest.mark.parametrize("width", [7, 45, 300, 4000, 4001])
@pytest.mark.parametrize("k", [1, 5, 100])
def test_the_best_allowed_pieces_are_those_that_the_stock_top_k_finds(width, k):
    random = np.random.default_rng(0)
    x, k = tf.constant(random.normal(size=(9, width)), tf.float32), min(k, width - 4)
    owed = tf.constant([[0], [1], [0]] * 3)
    constraints = Constraints(1, np.isin(range(width), [0, 3, 4]), owed, required=[3])
    bans = constraints.bans(x - 9, owed, length=2, limit=tf.fill([9, 1], 50))
    banned = np.where(
        owed.numpy() > 0, np.isin(range(width), [0, 1, 4]), np.isin(range(width), [0, 3, 4])
    )
    stock = tf.math.top_k(tf.where(banned, -np.inf, x), k)
    np.testing.assert_equal(
        [y.numpy() for y in constraints.top_k(x, bans, k)], [y.numpy() for y in stock]
    )
    np.testing.assert_array_equal(constraints.apply(x, bans) < -1e8, banned)
