"""Keras's callbacks in `fit`. The loop's own tests show when each of their methods is called."""

import csv

import keras
import numpy as np
import pytest

import seq2rnn
from seq2rnn import UserError
from seq2rnn.storage.run_folder import Run
from seq2rnn.training.callbacks import check_keras_callbacks

SMALL = ["model.cell=vanilla", "model.attention=none", "training.validate_every=2"]


class StopAtTheThirdStep(keras.callbacks.Callback):
    steps = 0

    def on_train_batch_end(self, batch, logs=None):
        self.steps += 1
        self.model.stop_training = self.steps == 3


def test_a_run_that_a_callback_stops_resumes_exactly_and_its_epochs_go_on(
    tiny_config, tmp_path, only_training
):
    logger = keras.callbacks.CSVLogger(tmp_path / "log.csv", append=True)
    saver = keras.callbacks.ModelCheckpoint(tmp_path / "{epoch}.keras", "val_bleu")
    run = Run(seq2rnn.fit(tiny_config, SMALL, callbacks=[logger, StopAtTheThirdStep()]))
    assert run.last_checkpoint().progress["step"] == 3
    seq2rnn.fit(tiny_config, SMALL, callbacks=[logger, saver])
    whole = Run(seq2rnn.fit(tiny_config, [*SMALL, f"output={tmp_path / 'whole'}"]))
    arrays = whole.last_checkpoint().arrays
    np.testing.assert_equal(run.last_checkpoint().arrays, arrays)

    rows = list(csv.DictReader((tmp_path / "log.csv").read_text().splitlines()))
    assert [(row["epoch"], row["step"]) for row in rows] == [("0", "2"), ("1", "4"), ("2", "6")]
    dev_losses = [record["dev_loss"] for record in whole.records() if "dev_loss" in record]
    assert [float(row["val_loss"]) for row in rows] == dev_losses
    saved = keras.saving.load_model(tmp_path / "3.keras")
    np.testing.assert_array_equal(saved.output_bias, arrays["output_bias"])


@pytest.mark.parametrize(
    "callback",
    [
        keras.callbacks.LearningRateScheduler(lambda epoch: 0.1),
        keras.callbacks.ReduceLROnPlateau(),
        keras.callbacks.BackupAndRestore("backup"),
        keras.callbacks.SwapEMAWeights(),
        keras.callbacks.TensorBoard(),
        keras.callbacks.ProgbarLogger(),
        keras.callbacks.EarlyStopping("val_accuracy"),
    ],
    ids=lambda callback: type(callback).__name__,
)
def test_a_callback_that_cannot_work_is_refused_by_name_before_training(tiny_config, callback):
    with pytest.raises(UserError, match=f"^{type(callback).__name__} "):
        seq2rnn.fit(tiny_config, callbacks=[callback])
    assert not (tiny_config.parent / "run").exists()


def test_a_monitor_gets_its_direction_and_may_be_one_that_an_earlier_callback_adds():
    monitors = ["val_bleu", "val_bleu/en-de", "val_loss/en-de", "mine"]
    stoppers = list(map(keras.callbacks.EarlyStopping, monitors))
    check_keras_callbacks([keras.callbacks.LambdaCallback(), *stoppers], "BLEU")
    assert [stopper.mode for stopper in stoppers] == ["max", "max", "min", "auto"]
