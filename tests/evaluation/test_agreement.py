import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.evaluation.agreement import pairwise_chrf


@given(st.lists(st.text("ab 猫😀", max_size=14), min_size=1, max_size=4))
def test_each_pair_scores_as_in_sacrebleu(texts):
    expected = [[sacrebleu.sentence_chrf(x, [y]).score / 100 for y in texts] for x in texts]
    assert pairwise_chrf(texts).tolist() == [pytest.approx(row, abs=1e-6) for row in expected]
