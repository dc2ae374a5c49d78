"""The comparison with the stored results notices a change, and allows what a release may do."""

import math

import pytest

STORED = {"text": "Hund", "score": -0.5, "tokens": 1, "pieces": ["a", "b"], "ter": None}


@pytest.mark.parametrize(
    "change",
    [
        {"text": "hund"},
        {"score": -0.5002},
        {"score": math.nan},
        {"score": "-0.5"},
        {"tokens": 2},
        {"tokens": 1.0},
        {"tokens": True},
        {"pieces": ["b", "a"]},
        {"pieces": ["a", "b", "c"]},
        {"ter": 0.0},
    ],
    ids=str,
)
def test_a_changed_value_fails(assert_kept, change):
    with pytest.raises(AssertionError, match=next(iter(change))):
        assert_kept([STORED], [STORED | change], "case")


def test_a_lost_key_fails(assert_kept):
    with pytest.raises(AssertionError, match="lost the key 'ter'"):
        assert_kept(STORED, {key: x for key, x in STORED.items() if key != "ter"}, "case")


def test_a_new_key_and_a_rounding_error_pass(assert_kept):
    assert_kept([STORED], [STORED | {"new": 1, "score": -0.500001}], "case")
