import json
import math
import shutil
import signal
import time
from contextlib import nullcontext

import numpy as np
import pytest

from seq2rnn import UserError
from seq2rnn.hardware.device import Device
from seq2rnn.models.weights import values_of
from seq2rnn.storage.arrays import read_arrays
from seq2rnn.storage.run_folder import Run
from seq2rnn.training.loop import Trainer
from seq2rnn.training.objective import Validation
from seq2rnn.training.progress import Progress


@pytest.fixture
def trainer(line_objective):
    def make(**settings):
        objective, spec = line_objective(**settings)
        run = Run(spec.config.output)
        run.folder.mkdir(exist_ok=True)
        trainer = Trainer(objective, run, spec, Progress(), Device("cpu"), time.monotonic())
        trainer.schedule.begin()
        return trainer

    return make


def best_step(run):
    return read_arrays(run.model / "weights.npz")[0]["step"]


def test_the_best_model_is_kept_and_patience_ends_the_run_after_a_decay(trainer):
    trainer = trainer(max_steps=1000, validate_every=10, patience=2)
    trainer.objective.scores = [1, 3, 2, 2.5]
    trainer.train()
    assert best_step(trainer.run) == 20
    assert trainer.run.last_checkpoint().progress["step"] == 48
    records = list(map(json.loads, trainer.run.metrics.read_text().splitlines()))
    assert [record["dev_bleu"] for record in records if "dev_bleu" in record] == [1, 3, 2, 2.5, 0]
    assert records[-1]["target_tokens"] == 96
    assert 0 < records[-1]["train_seconds"] <= records[-1]["seconds"]


def test_of_equal_scores_the_lower_loss_wins_and_a_loss_that_is_not_finite_stops_the_run(trainer):
    trainer, losses = trainer(max_steps=9, validate_every=1), [2, 1, 3, math.nan]
    trainer.objective.validate = lambda: Validation(losses.pop(0), "BLEU", 5)
    with pytest.raises(UserError, match="step 4: the dev loss is not finite"):
        trainer.train()
    assert (best_step(trainer.run), trainer.run.last_checkpoint().progress["step"]) == (2, 3)


def test_a_run_that_went_back_does_not_replace_a_better_model(trainer):
    for steps, score in ((4, 5), (2, 1)):
        attempt = trainer(max_steps=steps)
        attempt.objective.scores = [score]
        attempt.train()
    assert best_step(attempt.run) == 4


def test_callbacks_see_each_validation_and_one_can_stop_the_run(trainer):
    trainer, seen = trainer(max_steps=1000, validate_every=10), []
    trainer.objective.scores = [1, 3, 2, 2.5]
    trainer.train([lambda record: record["dev_bleu"] == 2, seen.append])
    assert [(record["step"], record["dev_bleu"]) for record in seen] == [(10, 1), (20, 3), (30, 2)]
    assert seen == [record for record in trainer.run.records() if "dev_bleu" in record]
    last = trainer.run.last_checkpoint().progress
    assert (last["step"], last["finished"], best_step(trainer.run)) == (30, False, 20)


def test_epochs_are_a_budget(trainer):
    trainer = trainer(max_steps="null", max_epochs=2.5)
    trainer.train()
    assert trainer.progress.step == 10


def test_batches_of_another_size_go_on_from_the_same_share_of_the_epoch(trainer):
    trainer = trainer(max_steps="null", max_epochs=1)
    vars(trainer.progress).update(step=5, position=5, epochs=0.25)  # Of twenty batches, not four.
    trainer.train()
    assert trainer.progress.step == 8


def test_a_lone_bad_batch_is_skipped(trainer, printed):
    trainer = trainer(max_steps=30)
    trainer.objective.points[0] = math.nan
    trainer.train()
    assert trainer.progress.finished
    assert "Step 1 is skipped" in printed.readouterr().err
    assert all(np.isfinite(x).all() for x in trainer.run.last_checkpoint().arrays.values())


def test_several_bad_batches_stop_the_run_and_keep_the_last_good_state(trainer):
    trainer = trainer(max_steps=30, checkpoint_seconds=0)
    trainer.objective.batches.plan = lambda epoch: [np.array([0 if epoch >= 3 else 1])]
    trainer.objective.points[0] = math.nan
    with pytest.raises(UserError, match=r"step 8.*training\.learning_rate"):
        trainer.train()
    assert trainer.run.last_checkpoint().progress["step"] == best_step(trainer.run) == 3


def test_a_signal_saves_its_step_and_resuming_keeps_patience_and_weights(trainer):
    def attempt(scores):
        made = trainer(max_steps=1000, validate_every=10, patience=2)
        made.objective.scores = scores
        return made

    unbroken = attempt([1, 3, 2, 2.5])
    unbroken.train()
    shutil.rmtree(unbroken.run.folder)

    scores, last = [1, 3, 2, 2.5], None
    for stop in (3, 30, 35, 44, None):  # Before, at and between validations, and in the decay.
        resumed = attempt(scores)
        if last:
            vars(resumed.progress).update(last.progress)
            resumed.restore(last.arrays)

        def update(rows, step, *rest, real=resumed.updater.update, stop=stop):
            if step + 1 == stop:
                signal.raise_signal(signal.SIGINT)
            return real(rows, step, *rest)

        resumed.updater.update = update
        with pytest.raises(KeyboardInterrupt) if stop else nullcontext():
            resumed.train()
        last = resumed.run.last_checkpoint()
        assert last.progress["step"] == (stop or 48)
    np.testing.assert_equal(last.arrays, values_of(unbroken.updater.state))
    assert best_step(resumed.run) == 20
