import unicodedata

import pytest

from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.mismatches import find_mismatches
from seq2rnn.inference.evaluating import composed

LINES = ["Die Tür ist zu und der Hund schläft.", "Zwei Bären spielen heute früh im Schnee."]
DECOMPOSED = [unicodedata.normalize("NFD", line) for line in LINES]


@pytest.mark.parametrize(
    ("references", "message"),
    [
        (DECOMPOSED, "references write accents as separate characters"),
        ([line.lower() for line in LINES], "references are lower-cased"),
        ([line.replace(".", " .") for line in LINES], "references are tokenized"),
    ],
)
def test_a_difference_in_form_is_named(references, message):
    [warning] = find_mismatches(LINES, references)
    assert message in warning
    assert not list(find_mismatches(references, references))


def test_references_are_composed_for_a_models_own_output():
    assert composed([DECOMPOSED]) == [LINES]


@pytest.mark.parametrize("second", [["", ""], ["", LINES[1]]])
def test_a_blank_in_a_second_reference_changes_nothing(second):
    scorer, short = Scorer("de", ter=True), [" ".join(line.split()[:4]) for line in LINES]
    alone, both = scorer.evaluate(short, [LINES]), scorer.evaluate(short, [LINES, second])
    assert (both.bleu, both.chrf, both.ter) == (alone.bleu, alone.chrf, alone.ter)
