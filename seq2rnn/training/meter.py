"""The run's clock and running totals, and their record in `metrics.jsonl`."""

import math
import time
from statistics import fmean
from typing import Any

from seq2rnn.storage.run_folder import Run
from seq2rnn.training.events import event_writer
from seq2rnn.training.progress import Progress
from seq2rnn.training.update import Update

LOG_EVERY_SECONDS = 10


class Meter:
    """A worker that is not the chief has no `run`, and keeps no record."""

    def __init__(self, run: Run | None, progress: Progress, started: float) -> None:
        self.run, self.progress = run, progress
        self.clock_start = started - progress.seconds
        self.logged_at = progress.seconds = self.clock()
        self.loss_sum = self.tokens = self.seconds = 0.0  # Since the last record.
        self.updates: list[Update] = []
        self.events = run and event_writer(run.tensorboard)
        self.loss: float | None = None
        self.learning_rate = self.speed = 0.0

    def clock(self) -> float:
        return time.monotonic() - self.clock_start

    def count(self, update: Update, learning_rate: float, seconds: float) -> None:
        loss, tokens = update.loss, update.tokens
        if math.isfinite(update.gradient_norm):
            self.updates.append(update)
        self.progress.target_tokens += tokens
        self.progress.train_seconds += seconds
        self.learning_rate = learning_rate
        if math.isfinite(loss):
            self.loss_sum += loss
            self.tokens += tokens
            self.seconds += seconds
            self.loss, self.speed = self.loss_sum / self.tokens, self.tokens / self.seconds
        # The first records are closer together, so that a short run has a curve too.
        interval = min(LOG_EVERY_SECONDS, self.progress.train_seconds / 8)
        if self.progress.seconds - self.logged_at >= interval:
            self.log({})

    @property
    def status(self) -> str:
        loss = math.nan if self.loss is None else self.loss
        return f"step {self.progress.step:,}, loss {loss:.3f}, {self.speed:,.0f} tokens/s"

    def log(self, extra: dict[str, float]) -> dict[str, Any]:
        """Makes a record, and writes it if there is anything new to say."""
        progress, self.logged_at = self.progress, self.progress.seconds
        if self.updates:
            extra = {
                "gradient_norm": fmean(update.gradient_norm for update in self.updates),
                "clipped": fmean(update.clipped for update in self.updates),
                **extra,
            }
        record = {
            "step": progress.step,
            "epochs": round(progress.epochs, 4),
            "loss": self.loss,
            "learning_rate": self.learning_rate,
            "seconds": round(progress.seconds, 3),
            "train_seconds": round(progress.train_seconds, 3),
            "target_tokens": progress.target_tokens,
            **extra,
        }
        if self.run and self.events and (self.tokens or extra):
            self.run.log(record)
            self.events(record)
        self.loss_sum = self.tokens = self.seconds = 0.0
        self.updates.clear()
        return record
