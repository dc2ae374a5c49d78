import json
import math
import shutil
import signal
import time
from contextlib import nullcontext

import keras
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


def test_the_best_model_is_kept_and_patience_ends_the_run_after_a_decay(trainer):
    trainer = trainer(max_steps=1000, validate_every=10, patience=2)
    trainer.objective.scores = [1, 3, 2, 2.5]
    trainer.train()
    assert trainer.run.best_step() == 20
    assert trainer.run.last_checkpoint().progress["step"] == 48
    records = list(map(json.loads, trainer.run.metrics.read_text().splitlines()))
    assert [record["dev_bleu"] for record in records if "dev_bleu" in record] == [1, 3, 2, 2.5, 0]
    assert records[-1]["target_tokens"] == 96
    assert 0 < records[-1]["train_seconds"] <= records[-1]["seconds"]


@pytest.mark.parametrize(
    ("scores", "decay", "kept"),
    [([6.8, 6.2, 6.4], 0.3, 3), ([6.8, 6.2, 5.7], 0.3, 1), ([6.8, 6.2, 6.4], 0, 1)],
)
def test_an_earlier_model_must_beat_the_decayed_one_by_more_than_luck(trainer, scores, decay, kept):
    trainer = trainer(max_steps=3, validate_every=1, decay_fraction=decay)
    trainer.objective.validate = lambda: Validation(1, "BLEU", scores.pop(0), noise=1)
    trainer.train()
    assert trainer.run.best_step() == kept


def test_a_finished_run_keeps_its_model_when_it_is_validated_again(trainer):
    trainer = trainer(max_steps=2, validate_every=1)
    trainer.objective.scores = [6.8, 6.4]
    trainer.train()
    trainer.objective.validate = lambda: Validation(1, "BLEU", 6.4, noise=1)
    trainer.train()
    assert trainer.run.best_step() == 1


def test_a_further_budget_must_beat_the_model_that_the_first_one_ended_with(trainer):
    trainer = trainer(max_steps=2)
    trainer.objective.validate = lambda: Validation(
        1, "BLEU", 7 - trainer.progress.step / 9, noise=1
    )
    trainer.train()
    trainer.schedule.training = trainer.training.model_copy(update={"max_steps": 4})
    trainer.schedule.begin()
    trainer.train()
    assert (trainer.progress.step, trainer.run.best_step()) == (4, 2)


def test_of_equal_scores_the_lower_loss_wins_and_a_loss_that_is_not_finite_stops_the_run(trainer):
    trainer, losses = trainer(max_steps=9, validate_every=1), [2, 1, 3, math.nan]
    trainer.objective.validate = lambda: Validation(losses.pop(0), "BLEU", 5)
    with pytest.raises(UserError, match="step 4: the dev loss is not finite"):
        trainer.train()
    assert (trainer.run.best_step(), trainer.run.last_checkpoint().progress["step"]) == (2, 3)


def test_a_run_that_went_back_does_not_replace_a_better_model(trainer):
    for steps, score in ((4, 5), (2, 1)):
        attempt = trainer(max_steps=steps)
        attempt.objective.scores = [score]
        attempt.train()
    assert attempt.run.best_step() == 4


def test_callbacks_see_each_validation_and_one_can_stop_the_run(trainer):
    trainer, seen = trainer(max_steps=1000, validate_every=10), []
    trainer.objective.scores = [1, 3, 2, 2.5]
    trainer.train([lambda record: record["dev_bleu"] == 2, seen.append])
    assert [(record["step"], record["dev_bleu"]) for record in seen] == [(10, 1), (20, 3), (30, 2)]
    assert seen == [record for record in trainer.run.records() if "dev_bleu" in record]
    last = trainer.run.last_checkpoint().progress
    assert (last["step"], last["finished"], trainer.run.best_step()) == (30, False, 20)


def test_keras_callbacks_get_an_epoch_for_each_validation(trainer):
    trainer, calls, losses = trainer(max_steps=4, validate_every=2), [], []

    def note(name):
        return lambda *given: calls.append((name, *given[:-1]))

    names = ["train", "epoch", "train_batch", "test"]
    hooks = [f"on_{name}_{edge}" for name in names for edge in ("begin", "end")]
    history = keras.callbacks.History()
    trainer.objective.scores = [1, 3]
    trainer.train(
        [
            keras.callbacks.LambdaCallback(**{name: note(name) for name in hooks}),
            keras.callbacks.LambdaCallback(
                on_batch_end=lambda _, logs: losses.append(logs["loss"])
            ),
            history,
        ]
    )
    steps = [(f"on_train_batch_{edge}", n) for n in (0, 1) for edge in ("begin", "end")]
    within = [*steps, ("on_test_begin",), ("on_test_end",)]
    epochs = [x for n in (0, 1) for x in (("on_epoch_begin", n), *within, ("on_epoch_end", n))]
    assert calls == [("on_train_begin",), *epochs, ("on_train_end",)]
    assert history.history["loss"] == pytest.approx([np.mean(losses[:2]), np.mean(losses[2:])])
    assert (history.history["val_loss"], history.history["val_bleu"]) == ([1, 1], [1, 3])


@pytest.mark.parametrize(("restore", "kept"), [(False, 30), (True, 20)])
def test_early_stopping_stops_the_run_and_can_choose_its_model(trainer, restore, kept):
    trainer, weights = trainer(max_steps=1000, validate_every=10), {}
    results = [Validation(loss, "BLEU", score) for loss, score in ((3, 1), (1, 2), (2, 3))]
    trainer.objective.validate = lambda: results.pop(0)
    trainer.train(
        [
            keras.callbacks.EarlyStopping(patience=1, mode="min", restore_best_weights=restore),
            lambda record: weights.update({record["step"]: values_of(trainer.updater.weights)}),
        ]
    )
    last = trainer.run.last_checkpoint()
    assert (last.progress["step"], last.progress["finished"]) == (30, False)
    assert last.arrays.items() >= weights[30].items()
    assert trainer.run.best_step() == kept
    assert read_arrays(trainer.run.model / "weights.npz")[1] == weights[kept]


def test_early_stopping_does_not_replace_a_better_model_that_it_never_saw(trainer):
    for steps, score in ((2, 5), (4, 1)):
        attempt = trainer(max_steps=steps)
        attempt.objective.scores = [score]
        attempt.train(
            [keras.callbacks.EarlyStopping("val_bleu", mode="max", restore_best_weights=True)]
        )
    assert attempt.run.best_step() == 2


def test_terminate_on_nan_stops_at_the_first_bad_step_with_the_last_good_weights(trainer):
    trainer = trainer(max_steps=100)
    trainer.objective.points[4] = math.nan
    trainer.train([keras.callbacks.TerminateOnNaN()])
    last = trainer.run.last_checkpoint()
    assert (last.progress["step"], trainer.run.best_step()) == (3, 3)
    assert all(np.isfinite(x).all() for x in last.arrays.values())


def test_a_callback_that_wants_keras_optimizer_is_told_that_there_is_none(trainer):
    class Spy(keras.callbacks.Callback):
        def on_train_begin(self, logs=None):
            print(self.model.optimizer)

    with pytest.raises(UserError, match=r"Spy uses `model\.optimizer`"):
        trainer().train([Spy()])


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
    assert trainer.run.last_checkpoint().progress["step"] == trainer.run.best_step() == 3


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
    assert resumed.run.best_step() == 20
