"""The training loop."""

import json
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.hardware import signals
from seq2rnn.hardware.cluster import ALONE, Cluster
from seq2rnn.hardware.device import Device
from seq2rnn.hardware.process import release_memory
from seq2rnn.messages import log
from seq2rnn.messages.progress import shown
from seq2rnn.models.weights import assign, values_of
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.checkpoints import Checkpoint, RunSpec, write_checkpoint
from seq2rnn.storage.model_folder import write_model
from seq2rnn.storage.run_folder import Run
from seq2rnn.training.augmenting import AddedExamples
from seq2rnn.training.callbacks import Callbacks
from seq2rnn.training.meter import Meter
from seq2rnn.training.objective import Callback, Objective, Validation
from seq2rnn.training.progress import Progress
from seq2rnn.training.schedule import Schedule
from seq2rnn.training.update import Update, Updater

MAX_SKIPPED_IN_A_ROW = 5
STEPS_BETWEEN_RELEASES = 64
"""Batches of many shapes fragment the heap, which grows until free memory is released."""


class Trainer:
    """Trains a model to the end of its budget, from wherever `progress` stands.

    All workers of a cluster run this loop in lockstep, and all use the chief's clock.

    Args:
        run: the folder to write to. It is None on every worker except the chief.
        started: when this process began work on the run, by `time.monotonic`.
    """

    def __init__(
        self,
        objective: Objective,
        run: Run | None,
        spec: RunSpec,
        progress: Progress,
        device: Device,
        started: float,
        cluster: Cluster = ALONE,
    ) -> None:
        self.objective, self.run, self.spec, self.progress = objective, run, spec, progress
        self.training, self.cluster = spec.config.training, cluster
        self.schedule = Schedule(self.training, progress, objective.batches.plans_per_epoch > 1)
        self.updater = Updater(objective, self.training, spec.config.seed, device, cluster)
        self.meter = Meter(run, progress, started)
        self.added = AddedExamples(objective, cluster)
        self.as_stored: Callable[[Arrays], Arrays] | None = None
        """From the weights that are trained to those that are validated and stored as the model."""

    def start_from(self, weights: Arrays) -> None:
        assign(self.updater.weights, weights)

    def restore(self, arrays: Arrays) -> None:
        """Loads a checkpoint's arrays. State that other settings did not have starts afresh."""
        state = self.updater.state
        matching = {name: x for name, x in arrays.items() if name in state}
        assign(state, values_of(self.updater.optional_state) | matching)
        self.added.restore(arrays)

    def train(self, callbacks: Sequence[Callback] = ()) -> None:
        """Ctrl-C or SIGTERM, at any worker, takes effect once the step is done and saved."""
        hooks = Callbacks(callbacks, self.objective.model, self.run.records() if self.run else [])
        hooks.begin_training()
        self._take_steps(hooks)
        with self._stored_weights():
            if (restored := hooks.end_training()) and self.run:
                self._save_model(*restored)

    def _take_steps(self, hooks: Callbacks) -> None:
        batches = self._batches()
        with signals.postponed() as received, shown("Training") as show:
            stopping = self._sync_clock_and_signals(received)
            self.saved_at = self.progress.seconds
            while not stopping:
                if is_validating := self.schedule.over or self.schedule.validation_due:
                    with self._stored_weights():
                        hooks.begin_validation()
                        record, rank = self._validate()
                    self.progress.finished = self.schedule.over
                    self._save()
                    with self._stored_weights():
                        hooks.end_validation(record, rank)
                    if self.progress.finished:
                        return
                if self.cluster.sum(np.float64(hooks.ask_to_stop)) > 0:
                    if not is_validating:
                        self._save()
                    log.info(f"A callback stopped the run at step {self.progress.step:,}.")
                    return
                if self.objective.augment and self.schedule.augmentation_due:
                    self.added.renew(self.progress.step, self.schedule.record_augmentation())
                    batches = self._batches()
                hooks.begin_step()
                rate, began = self.schedule.learning_rate, time.perf_counter()
                update = self._update(*next(batches), rate)
                stopping = self._sync_clock_and_signals(received)
                self.meter.count(update, rate, time.perf_counter() - began)
                show(self.schedule.spent, self.meter.status)
                hooks.end_step(update)
                if self._checkpoint_due():
                    self._save()
            self._save()
            if not received:
                raise UserError("Another worker was stopped. Start them all again to resume.")

    @property
    def checkpoint(self) -> Checkpoint:
        arrays = values_of(self.updater.state) | self.added.arrays
        return Checkpoint(self.spec, asdict(self.progress), arrays)

    def save_checkpoint(self) -> None:
        if self.run:
            write_checkpoint(self.run.checkpoints, self.progress.step, self.checkpoint)

    def _sync_clock_and_signals(self, received: list[int]) -> bool:
        """Sets the time, and tells whether any worker has been asked to stop."""
        seconds = self.meter.clock() if self.cluster.chief else 0.0
        totals = self.cluster.sum(np.array([seconds, len(received)]))
        self.progress.seconds, requests = map(float, np.asarray(totals))
        return requests > 0

    def _batches(self) -> Iterator[tuple[np.ndarray, int]]:
        progress, batches = self.progress, self.objective.batches
        while True:
            # A resumed run may have batches of another size, so the fraction is what counts.
            plans_done = progress.epochs * batches.plans_per_epoch
            progress.epoch = max(progress.epoch, int(plans_done))
            plan = batches.plan(progress.epoch)
            progress.position = round(max(plans_done - progress.epoch, 0) * len(plan))
            yield from ((plan[n], len(plan)) for n in range(progress.position, len(plan)))
            progress.epoch += 1

    def _update(self, rows: np.ndarray, plan_length: int, rate: float) -> Update:
        progress = self.progress
        update = self.updater.update(rows, progress.step, rate, self.schedule.spent)
        progress.step += 1
        progress.position += 1
        if progress.step % STEPS_BETWEEN_RELEASES == 1:
            release_memory()
        plans_done = progress.epoch + progress.position / plan_length
        progress.epochs = plans_done / self.objective.batches.plans_per_epoch
        progress.skipped_in_a_row = progress.skipped_in_a_row + 1 if math.isnan(update.loss) else 0
        if progress.skipped_in_a_row >= MAX_SKIPPED_IN_A_ROW:
            raise UserError(
                f"Training stopped at step {progress.step}: {progress.skipped_in_a_row} updates in "
                "a row had a loss or gradient that is not finite. The last good state is kept. "
                f"Lower `training.learning_rate` from {self.training.learning_rate:g}, "
                "and run again."
            )
        if progress.skipped_in_a_row:
            log.warn(f"Step {progress.step} is skipped: its loss or gradient is not finite.")
        return update

    def _validate(self) -> tuple[dict[str, Any], list[float]]:
        """Returns the validation's record, and the model's rank."""
        release_memory()
        shared = self.cluster.broadcast(lambda: json.dumps(self.objective.validate()).encode())
        result, step = Validation(*json.loads(shared)), self.progress.step
        release_memory()
        if not math.isfinite(result.loss):
            raise UserError(
                f"Training stopped at step {step}: the dev loss is not finite. The last good state "
                "is kept. Lower `training.learning_rate`, and run again."
            )
        # The stored model may be newer than the checkpoint that this run resumed from.
        best = self.run is not None and result.rank > self.run.best_rank()
        as_good = not best and self._is_final_and_as_good(result)
        if best or as_good:
            self._save_model(step, result.rank)
        record, message = {"dev_loss": result.loss}, f"Step {step:,}: dev loss {result.loss:.3f}"
        if result.metric:
            record[f"dev_{result.metric.lower()}"] = result.score
            message += f", {result.metric} {result.score:.1f}"
        if best or as_good:
            message += ", the best so far" if best else ", about as good as the best, and kept"
        lines = [message]
        for name, (loss, score) in (result.parts or {}).items():
            record |= {f"dev_loss/{name}": loss, f"dev_{str(result.metric).lower()}/{name}": score}
            lines.append(f"  {name}: dev loss {loss:.3f}, {result.metric} {score:.1f}")
        record = self.meter.log(record)
        log.info("\n".join(lines))
        if self.schedule.record(result) and not self.schedule.over:
            log.info(f"No gain in {self.training.patience} validations: the final decay begins.")
        return record, result.rank

    def _is_final_and_as_good(self, result: Validation) -> bool:
        """The decay makes a model better, so an earlier one has to beat it by more than luck."""
        if not (self.run and self.schedule.decay_just_ended):
            return False
        first, last = self.progress.budget_set_at["max_steps"], self.progress.step
        is_of_this_budget = first < self.run.best_step() < last
        lucky_rank = [result.score + result.noise, -result.loss]
        return is_of_this_budget and lucky_rank > self.run.best_rank()

    @contextmanager
    def _stored_weights(self) -> Iterator[None]:
        """Inside this block, the model has the weights that are validated and stored."""
        if self.as_stored:
            trained = values_of(self.updater.weights)
            assign(self.updater.weights, self.as_stored(trained))
        yield
        if self.as_stored:
            assign(self.updater.weights, trained)

    def _checkpoint_due(self) -> bool:
        waited = self.progress.seconds - self.saved_at
        return waited >= self.training.checkpoint_seconds and not self.progress.skipped_in_a_row

    def _save(self) -> None:
        self.updater.synchronise()
        if self.run and self.progress.validated_step == 0 and not self.run.best_rank():
            # Until the first validation, the newest model is the best known.
            with self._stored_weights():
                self._save_model(self.progress.step, [])
        self.meter.log({})
        self.save_checkpoint()
        self.saved_at = self.progress.seconds

    def _save_model(self, step: int, rank: list[float]) -> None:
        assert self.run
        header = {"step": step, "rank": rank}
        write_model(self.run.model, self.spec.model, values_of(self.updater.weights), header)
