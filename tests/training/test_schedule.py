import numpy as np
import pytest

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.training.objective import Validation
from seq2rnn.training.progress import Progress
from seq2rnn.training.schedule import Schedule

SHAPE = {"warmup_steps": 150, "decay_fraction": 0.6}


def begun(progress=None, **settings):
    schedule = Schedule(
        Hyperparameters(learning_rate=1, replicas=1, weight_decay=0, **SHAPE | settings),
        progress or Progress(),
    )
    schedule.begin()
    return schedule


def rates(schedule):
    """Runs to the end at a second a step, and a hundred steps an epoch."""
    seen, progress = [], schedule.progress
    while not schedule.over:
        seen.append(schedule.learning_rate)
        progress.step += 1
        progress.seconds, progress.epochs = progress.step, progress.step / 100
    return seen


@pytest.mark.parametrize(
    "budget",
    [
        {"max_steps": 3000},
        {"max_minutes": 50},
        {"max_epochs": 30},
        {"max_steps": 9999, "max_minutes": 50},
    ],
)
def test_any_budget_warms_up_holds_and_falls_to_zero(budget):
    seen = rates(begun(**budget))
    assert len(seen) == 3000
    expected = [1 / 150, 0.5, 1, 1, 0.5, 1 / 1800]
    np.testing.assert_allclose([seen[n] for n in (0, 74, 149, 1200, 2100, 2999)], expected)


def test_a_tiny_budget_still_reaches_the_full_rate():
    assert max(rates(begun(max_steps=20))) == 1


def test_a_larger_budget_warms_up_again():
    assert rates(begun(Progress(step=3000), max_steps=6000)) == rates(begun(max_steps=3000))


def test_exhausted_patience_starts_the_decay_early():
    schedule = begun(max_steps=10_000, patience=2)
    schedule.progress.step = 1000
    results = [(3, 10), (3, 9), (2, 9), (2.5, 9), (2.5, 9)]  # A lower loss is a gain too.
    noted = [schedule.record(Validation(loss, "BLEU", score)) for loss, score in results]
    assert noted == [False, False, False, False, True]
    np.testing.assert_allclose(rates(schedule), np.linspace(1, 0, 200, endpoint=False))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"max_steps": 5000}, range(500, 5001, 500)),
        ({"max_steps": 250}, [100, 200]),
        ({"max_steps": 10, "validate_every": 4}, [4, 8]),
    ],
)
def test_validation_follows_the_budget(settings, expected):
    schedule, steps = begun(**settings), []
    while not schedule.over:
        schedule.progress.step += 1
        if schedule.validation_due:
            schedule.record(Validation(1, "BLEU", schedule.progress.step))
            steps.append(schedule.progress.step)
    assert steps == list(expected)


def test_a_large_corpus_is_validated_less_often_in_its_first_epoch():
    schedule, steps = Schedule(begun(max_steps=3000).training, Progress(), is_large=True), []
    schedule.begin()
    for step in range(1, 3001):
        schedule.progress.step, schedule.progress.epochs = step, step / 2400
        if schedule.validation_due:
            schedule.record(Validation(1, "BLEU", step))
            steps.append(step)
    assert steps == [1000, 2000, 2400, 2700, 3000]


def test_a_larger_budget_is_not_measured_against_the_annealed_model():
    schedule = begun(Progress(step=1000, best_score=30, best_loss=2), max_steps=2000, patience=2)
    assert not any(schedule.record(Validation(3 - n / 10, "BLEU", 20 + n)) for n in range(5))
