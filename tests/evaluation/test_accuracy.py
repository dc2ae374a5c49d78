import pytest

from seq2rnn.errors import UserError
from seq2rnn.evaluation.accuracy import measure_accuracy


def test_precision_and_recall_are_those_counted_on_paper():
    result = measure_accuracy(guesses=list("aaabd"), truths=list("abbbc"))
    assert (result.accuracy, result.labels) == (40, 5)
    assert result.classes["a"] == {"precision": 100 / 3, "recall": 100, "f1": 50, "count": 1}
    assert result.classes["b"] == {"precision": 100, "recall": 100 / 3, "f1": 50, "count": 3}
    assert [result.classes[name]["f1"] for name in "cd"] == [0, 0]


def test_nothing_cannot_be_scored():
    with pytest.raises(UserError, match="nothing to score"):
        measure_accuracy([], [])


def test_a_blank_guess_is_a_mistake_and_not_a_class():
    result = measure_accuracy(guesses=["a", ""], truths=["a", "a"])
    assert (result.accuracy, list(result.classes)) == (50, ["a"])
