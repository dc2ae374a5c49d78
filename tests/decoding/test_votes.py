from types import SimpleNamespace

import numpy as np

from seq2rnn.decoding.source import Voters
from seq2rnn.decoding.votes import Votes

PIECES = 4


def voters(*readouts, piece):
    columns = np.full(len(readouts), piece)
    return Voters(np.array(readouts, np.float32), columns, np.zeros_like(columns))


def probabilities(groups):
    """After the votes, for a model that finds all pieces alike and whose readout is (1, 0)."""
    rows = len(groups)
    stepped = SimpleNamespace(
        log_probabilities=np.full((rows, PIECES), -np.log(PIECES), np.float32),
        readout=lambda: np.tile(np.float32([1, 0]), (rows, 1)),
    )
    Votes(groups).cast(np.arange(rows), np.zeros(rows, int), stepped)
    return np.exp(stepped.log_probabilities)


def test_a_voter_at_half_the_reach_takes_half_of_the_probability():
    near, far = voters([0.7, 0], piece=2), voters([0.3, 0], piece=2)
    expected = [[0.125, 0.125, 0.625, 0.125], [0.25] * 4, [0.25] * 4]
    np.testing.assert_allclose(probabilities([[near], [far], []]), expected, atol=1e-6)


def test_the_other_sentences_of_a_batch_change_nothing():
    few, many = voters([0.5, 0], piece=2), voters(*[[1, 0]] * 500, piece=3)
    np.testing.assert_array_equal(probabilities([[few], [many]])[0], probabilities([[few]])[0])
