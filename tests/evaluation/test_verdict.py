from dataclasses import replace

import pytest

from seq2rnn.evaluation.scores import Evaluation, ParentScores
from seq2rnn.evaluation.verdict import Training, find_warnings, give_verdict

WEAK, STRONG = {"bleu": 1, "chrf": 10}, {"bleu": 30, "chrf": 55}


def scores(bleu, chrf, copy=WEAK, nearest=WEAK, overlap=0, sentences=500):
    baselines = {"copy": copy, "nearest": nearest}
    return Evaluation(bleu, chrf, None, "", {}, sentences, baselines=baselines, overlap=overlap)


@pytest.mark.parametrize(
    ("evaluation", "verdict", "warning"),
    [
        (scores(55, 75), "good drafts", ""),
        (scores(37, 59), "Half or more", ""),
        (scores(3, 17), "too weak", ""),
        (
            scores(25, 50, copy=STRONG),
            "no better than not translating",
            "does not beat copying the source",
        ),
        (scores(25, 50, nearest=STRONG), "looking sentences up", "does not beat the nearest"),
        (scores(55, 75, overlap=0.3), "good drafts", "overlaps train: 30%"),
        (scores(40, 62, sentences=20), "only a guess", ""),
    ],
)
def test_the_verdict_follows_the_scores_and_the_baselines(evaluation, verdict, warning):
    assert verdict in give_verdict(evaluation, None)
    assert [warning in text for text in find_warnings(evaluation)] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("training", "remedy"),
    [
        (Training(5000, 2, False), "train it for longer"),
        (Training(5000, 20, True), "on its subject"),
        (Training(5000, 20, False), "5,000 pairs are few"),
        (Training(500_000, 20, False), "seq2rnn audit"),
    ],
)
def test_the_remedy_follows_how_the_model_was_trained(training, remedy):
    assert remedy in give_verdict(scores(8, 25), training)


@pytest.mark.parametrize(
    ("bleu", "chrf", "p_value", "chrf_p_value", "verdict"),
    [
        (35, 58, 0.04, 0.04, "Half or more"),
        (35, 58, 0.001, 0.06, "not significantly better than its parent"),
        (41, 63, 0.2, 0.2, "not significantly better than its parent"),
        (43, 58, 0.001, 0.001, "not significantly better than its parent"),
        (43, 65, 0.001, 0.2, "worse than its parent"),
    ],
)
def test_only_a_model_that_beats_its_parent_is_praised(bleu, chrf, p_value, chrf_p_value, verdict):
    parent = ParentScores(bleu, chrf, {"bleu": p_value, "chrf": chrf_p_value})
    given = give_verdict(replace(scores(40, 62), parent=parent), None)
    assert verdict in given
    assert ("Half or more" in given) != ("parent" in given)


def test_a_toy_is_called_one_whatever_its_score():
    verdict = give_verdict(scores(100, 100), Training(3000, 2, False, is_toy=True))
    assert "toy" in verdict and "drafts" not in verdict and "longer" not in verdict
