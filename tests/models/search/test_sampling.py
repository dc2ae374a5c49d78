import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.models.search.beam import Beam, beam_search
from seq2rnn.models.search.constraints import Constraints
from seq2rnn.models.search.sampling import Sampler, sample
from seq2rnn.models.search.step import SearchProblem


@pytest.mark.parametrize(
    ("sampler", "odds"),
    [
        (Sampler(), [4, 3, 2, 1]),
        (Sampler(temperature=0.5), [16, 9, 4, 1]),
        (Sampler(top_k=2), [4, 3, 0, 0]),
        (Sampler(top_k=99), [4, 3, 2, 1]),
        (Sampler(top_p=0.75), [4, 3, 2, 0]),
        (Sampler(top_p=0.01), [1, 0, 0, 0]),
    ],
)
def test_pieces_are_drawn_in_proportion(sampler, odds):
    logits = tf.math.log([[5.0, 4, 3, 2, 1, 9]])  # The first is the end, and the last is banned.

    def step(previous, sentence, state):
        return tf.repeat(logits, tf.size(previous), 0), state

    constraints = Constraints(0, np.arange(6) == 5, tf.zeros([1000, 0], tf.int32))
    problem = SearchProblem(step, (), tf.fill([1000], 2), constraints)
    uniforms = tf.constant(np.arange(2000).reshape(1000, 2) / 2000, tf.float32)
    counts = np.bincount(sample(problem, sampler, uniforms).ids[:, 0, 0], minlength=6)
    np.testing.assert_allclose(counts / 1000, np.array([0, *odds, 0]) / sum(odds), atol=0.002)


def test_a_sample_ends_within_its_limit_and_has_the_models_own_score(script):
    model = script([6, 2, 9, 4])
    found = sample(
        model.problem, Sampler(temperature=3.0), tf.random.stateless_uniform([4, 9], [1, 2])
    )
    for sentence, (ids, length, score) in enumerate(
        zip(*(x[:, 0].numpy() for x in found), strict=True)
    ):
        assert 2 <= length <= model.limits[sentence]
        assert list(ids).index(model.END) == length - 1
        assert score * length == pytest.approx(
            model.log_probability(sentence, ids[:length]), abs=1e-4
        )


def test_a_sample_writes_each_required_piece_as_often_as_it_must(script):
    counts = [[2, 1], [0, 0], [0, 3]] * 20
    model = script([4, 6, 9] * 20, vocab=5, required=[3, 4], counts=counts)
    found = sample(
        model.problem, Sampler(temperature=5.0), tf.random.stateless_uniform([60, 9], [1, 2])
    )
    assert [
        [list(ids).count(piece) for piece in (3, 4)] for ids in found.ids[:, 0].numpy()
    ] == counts


def test_a_cold_sample_is_greedy(script):
    model = script([6, 2, 9, 4])
    found = sample(model.problem, Sampler(temperature=1e-6), tf.fill([4, 9], 0.9))
    greedy = beam_search(model.problem, Beam(1)).ids
    np.testing.assert_array_equal(found.ids[:, :, : greedy.shape[2]], greedy)
