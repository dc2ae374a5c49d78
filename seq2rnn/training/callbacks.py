"""Runs the user's callbacks: plain functions, and Keras's.

To a Keras callback, an epoch is the steps up to a validation, and a batch is one step.
"""

import math
from collections.abc import Sequence
from typing import Any

import keras

from seq2rnn.errors import UserError
from seq2rnn.training.objective import Callback
from seq2rnn.training.update import Update

_HAS_SCHEDULE = "The config's `training.learning_rate` and `decay_fraction` set the rate."
_HAS_CHECKPOINTS = "A run keeps its own checkpoints, and resumes when you call `fit` again."
_UNFIT = {
    keras.callbacks.LearningRateScheduler: _HAS_SCHEDULE,
    keras.callbacks.ReduceLROnPlateau: _HAS_SCHEDULE,
    keras.callbacks.BackupAndRestore: _HAS_CHECKPOINTS,
    keras.callbacks.OrbaxCheckpoint: _HAS_CHECKPOINTS,
    keras.callbacks.SwapEMAWeights: "Its optimizer keeps no moving average of the weights.",
    keras.callbacks.TensorBoard: "A run writes TensorBoard's log to its folder `tensorboard`.",
    keras.callbacks.ProgbarLogger: "`fit` shows its own progress.",
}
"""The callbacks that need Keras's optimizer or its loop, and why a run does without them."""
_MONITORING = keras.callbacks.EarlyStopping, keras.callbacks.ModelCheckpoint
_ONLY_READ_LOGS = keras.callbacks.CSVLogger, keras.callbacks.History, keras.callbacks.TerminateOnNaN


def check_keras_callbacks(callbacks: Sequence[Any], metric: str | None) -> None:
    """Refuses what would fail once training is under way. `metric` is the task's score."""
    score = metric and f"val_{metric.lower()}"
    monitors, may_add_logs = ["loss", "val_loss", *([score] if score else [])], False
    for callback in callbacks:
        name = type(callback).__name__
        if not isinstance(callback, keras.callbacks.Callback):
            raise UserError(
                f"`callbacks` must be a list of functions and Keras's callbacks, but holds "
                f"{callback!r}."
            )
        for kind, reason in _UNFIT.items():
            if isinstance(callback, kind):
                raise UserError(f"{name} does not work with seq2rnn's training loop. {reason}")
        if not isinstance(callback, _MONITORING):
            may_add_logs |= type(callback) not in _ONLY_READ_LOGS
            continue
        monitor = callback.monitor.partition("/")[0]  # A direction may follow.
        if monitor not in monitors and not may_add_logs:
            raise UserError(
                f"{name} monitors {callback.monitor!r}. Choose one of {', '.join(monitors)}."
            )
        if callback.mode == "auto" and monitor in monitors:  # Keras knows only its own metrics.
            callback.mode = "max" if monitor == score else "min"


class Callbacks:
    """`records` are those that the run has so far. Epochs are counted on from its validations."""

    def __init__(
        self, callbacks: Sequence[Callback], model: keras.Model, records: list[dict[str, Any]]
    ) -> None:
        self.functions = [x for x in callbacks if callable(x)]
        self.objects: list[Any] = [x for x in callbacks if not callable(x)]
        self.earlier = [record for record in records if "dev_loss" in record]
        self.model, self.epoch = model, len(self.earlier)
        self.updates: list[Update] = []
        """Those of this epoch."""
        self.is_in_epoch = False
        self.logs: dict[str, float] = {}
        self.validations: dict[int, tuple[int, list[float]]] = {}
        """Each epoch's last step, and the rank of the model then."""

    @property
    def ask_to_stop(self) -> bool:
        return bool(self.model.stop_training)

    def begin_training(self) -> None:
        self.model.stop_training = False
        self._call("set_model", self.model)
        self._call("set_params", {"verbose": 0, "epochs": None, "steps": None})
        self._call("on_train_begin", {})

    def begin_step(self) -> None:
        self._begin_epoch()
        self._call("on_train_batch_begin", len(self.updates), {})

    def end_step(self, update: Update) -> None:
        self._call("on_train_batch_end", len(self.updates), {"loss": _mean_loss([update])})
        self.updates.append(update)

    def begin_validation(self) -> None:
        self._begin_epoch()
        self._call("on_test_begin", {})

    def end_validation(self, record: dict[str, Any], rank: list[float]) -> None:
        """Every callback is called, even if an earlier one has asked to stop."""
        dev = {key[4:]: value for key, value in record.items() if key.startswith("dev_")}
        self._call("on_test_end", dict(dev))
        logs = {key: record[key] for key in ("step", "learning_rate", "seconds")}
        logs["loss"] = _mean_loss([x for x in self.updates if math.isfinite(x.loss)])
        self.logs = logs | {f"val_{key}": value for key, value in dev.items()}
        self._call("on_epoch_end", self.epoch, self.logs)
        for function in self.functions:
            if function(dict(record)):
                self.model.stop_training = True
        self.validations[self.epoch] = record["step"], rank
        self.epoch, self.updates, self.is_in_epoch = self.epoch + 1, [], False

    def end_training(self) -> tuple[int, list[float]] | None:
        """If `EarlyStopping` restores earlier weights, this returns their step and their rank."""
        self._call("on_train_end", self.logs)
        for callback in reversed(self.objects):
            if isinstance(callback, keras.callbacks.EarlyStopping) and callback.best_weights:
                return None if self._was_better(callback) else self.validations[callback.best_epoch]
        return None

    def _was_better(self, stopper: keras.callbacks.EarlyStopping) -> bool:
        """Whether the run did better before it was resumed, or the callback has found no best."""
        key = stopper.monitor.replace("val_", "dev_", 1)
        values = [record[key] for record in self.earlier if record.get(key) is not None]
        return stopper.best is None or any(stopper.monitor_op(x, stopper.best) for x in values)

    def _begin_epoch(self) -> None:
        if not self.is_in_epoch:
            self.is_in_epoch = True
            self._call("on_epoch_begin", self.epoch, {})

    def _call(self, method: str, *arguments: Any) -> None:
        for callback in self.objects:
            try:
                getattr(callback, method)(*arguments)
            except AttributeError as error:
                if error.obj is not self.model or error.name != "optimizer":
                    raise
                raise UserError(
                    f"{type(callback).__name__} uses `model.optimizer`, but seq2rnn's training "
                    "loop has no Keras optimizer. An epoch's logs hold the `learning_rate`."
                ) from error


def _mean_loss(updates: list[Update]) -> float:
    tokens = sum(update.tokens for update in updates)
    return sum(update.loss for update in updates) / tokens if tokens else math.nan
