"""The run's clock and running totals, and their record in `metrics.jsonl`."""

import math
import time

from seq2rnn.storage.run_folder import Run
from seq2rnn.training.progress import Progress

LOG_EVERY_SECONDS = 10


class Meter:
    def __init__(self, run: Run, progress: Progress, started: float) -> None:
        self.run, self.progress = run, progress
        self.zero = started - progress.seconds
        self.logged_at = self.tick()
        self.loss_sum = self.tokens = self.seconds = 0.0  # Since the last record.
        self.loss: float | None = None
        self.learning_rate = self.speed = 0.0

    def tick(self) -> float:
        self.progress.seconds = time.monotonic() - self.zero
        return self.progress.seconds

    def count(self, loss: float, tokens: int, learning_rate: float, seconds: float) -> None:
        """Adds one update."""
        self.progress.target_tokens += tokens
        self.progress.train_seconds += seconds
        self.learning_rate = learning_rate
        if math.isfinite(loss):
            self.loss_sum += loss
            self.tokens += tokens
            self.seconds += seconds
            self.loss, self.speed = self.loss_sum / self.tokens, self.tokens / self.seconds
        if self.tick() - self.logged_at >= LOG_EVERY_SECONDS:
            self.log({})

    @property
    def status(self) -> str:
        loss = math.nan if self.loss is None else self.loss
        return f"step {self.progress.step:,}, loss {loss:.3f}, {self.speed:,.0f} tokens/s"

    def log(self, extra: dict[str, float]) -> None:
        """Writes a record, if there is anything new to say."""
        progress, self.logged_at = self.progress, self.tick()
        if self.tokens or extra:
            self.run.log(
                {
                    "step": progress.step,
                    "epochs": round(progress.epochs, 4),
                    "loss": self.loss,
                    "learning_rate": self.learning_rate,
                    "seconds": round(progress.seconds, 3),
                    "train_seconds": round(progress.train_seconds, 3),
                    "target_tokens": progress.target_tokens,
                    **extra,
                }
            )
        self.loss_sum = self.tokens = self.seconds = 0.0
