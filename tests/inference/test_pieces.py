import numpy as np

from seq2rnn.inference.pieces import attention_map
from seq2rnn.inference.results import Translation


def test_bytes_and_syllables_are_joined_and_rows_still_sum_to_one():
    source = ["▁क", "ि", "त", "<0xE7>", "<0x8C>", "<0xAB>", "</s>"]
    weights = np.random.default_rng(0).dirichlet(np.ones(7), 4)
    drawn = attention_map(
        Translation("", 0, ["▁स्", "ते", "<0xC3>", "</s>"], source, [weights], [], [], [], 1, [])
    )
    assert drawn.columns == [" कि", "त", "猫", "</s>"]
    assert [piece for piece, _ in drawn.rows] == [" स्ते", "\ufffd", "</s>"]
    np.testing.assert_allclose([sum(row) for _, row in drawn.rows], 1)
    np.testing.assert_allclose(drawn.rows[0][1][2], weights[:2, 3:6].sum() / 2)
