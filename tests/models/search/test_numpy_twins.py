"""The searches in NumPy find what those in a graph find."""

from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding import search
from seq2rnn.decoding.graph_search import beam_of
from seq2rnn.decoding.source import Source
from seq2rnn.models.search.beam import beam_search
from seq2rnn.models.search.sampling import Sampler, sample

LIMITS, BANNED, REQUIRED = [9, 2, 7, 5, 6, 3], [2], [3, 4]
COUNTS = [[1, 2], [0, 0], [0, 0], [2, 2], [0, 1], [1, 0]]


def rows_of(model, counts):
    def step(sentence, previous, state):
        time, total = state[0], state[1] + previous
        gains = tf.nn.log_softmax(model.logits[sentence, time, total]).numpy()
        return gains, None, [time + 1, total], None

    rules = SimpleNamespace(
        ids=np.arange(model.vocab),
        end=0,
        banned=np.array(BANNED),
        required=np.array(REQUIRED),
        owed=lambda sources: np.array(counts),
    )
    zeros = np.zeros(len(LIMITS), int)
    return search.Rows([Source([])] * len(LIMITS), step, [zeros, zeros], rules, np.array(LIMITS))


def assert_same(found, expected):
    for own, (ids, lengths, scores) in zip(found, zip(*expected, strict=True), strict=True):
        count = np.count_nonzero(lengths)
        assert [x.ids for x in own] == [list(ids[n, : lengths[n] - 1]) for n in range(count)]
        np.testing.assert_allclose([x.score for x in own], scores[:count], atol=1e-5)


@pytest.mark.parametrize(("vocab", "counts"), [(7, COUNTS), (165, COUNTS), (7, [[0, 0]] * 6)])
@pytest.mark.parametrize(
    "options",
    [{"beam": 1}, {}, {"margin": 0, "length_penalty": 0}, {"n_best": 12, "length_penalty": 2}],
)
def test_beam_search(script, vocab, counts, options):
    model = script(LIMITS, vocab, banned=BANNED, required=REQUIRED, counts=counts)
    options = SearchOptions(**options)
    expected = beam_search(model.problem, beam_of(options))
    assert_same(search.beam_search(rows_of(model, counts), options), map(np.asarray, expected))


@pytest.mark.parametrize("options", [{}, {"temperature": 3, "top_k": 3}, {"top_p": 0.8}])
def test_sampling(script, options):
    model = script(LIMITS, 7, banned=BANNED, required=REQUIRED, counts=COUNTS)
    for seed in range(3):
        uniforms = np.random.default_rng(seed).random((6, 9), np.float32)
        expected = sample(model.problem, Sampler(**options), tf.constant(uniforms))
        found = search.sample(rows_of(model, COUNTS), SearchOptions(**options), uniforms)
        assert_same(found, map(np.asarray, expected))
