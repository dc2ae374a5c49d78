"""A run's folder, and the lock that keeps it to one `fit` at a time."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from seq2rnn.data.text import Pair
from seq2rnn.errors import UserError
from seq2rnn.storage.arrays import read_arrays
from seq2rnn.storage.atomic import cannot_write, remove_drafts, write_text
from seq2rnn.storage.checkpoints import Checkpoint, read_checkpoint
from seq2rnn.storage.model_folder import WEIGHTS


class Run:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.config = self.folder / "config.yaml"
        self.model = self.folder / "model"
        self.checkpoints = self.folder / "checkpoints"
        self.metrics = self.folder / "metrics.jsonl"
        self.test = self.folder / "test"
        self.test_source = self.test / "source.txt"
        self.test_reference = self.test / "reference.txt"
        self.test_translation = self.test / "translation.txt"
        self.test_scores = self.test / "scores.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Holds the folder. The system frees the lock however the process ends."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / ".lock", blocking=False)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise UserError(
                f"Another `seq2rnn fit` is running in {self.folder}. "
                "Wait for it, stop it, or give another `output`."
            ) from None
        except OSError as error:
            raise cannot_write(self.folder, error) from error
        try:
            for folder in (self.folder, self.model, self.checkpoints, self.test):
                remove_drafts(folder)
            yield
        finally:
            lock.release()

    def last_checkpoint(self) -> Checkpoint | None:
        """None for a new run. A checkpoint is a run's first file, so any other is not ours."""
        checkpoint = read_checkpoint(self.checkpoints)
        taken = [p.name for p in (self.config, self.model, self.metrics, self.test) if p.exists()]
        if checkpoint is None and taken:
            raise UserError(
                f"`output` is {self.folder}, which has no checkpoint to resume from but holds "
                f"{', '.join(taken)}. Nothing was overwritten. Give another `output`."
            )
        return checkpoint

    def best_rank(self) -> list[float]:
        """How the stored model did in validation. The empty list is below every other."""
        with suppress(FileNotFoundError, UserError):
            return read_arrays(self.model / WEIGHTS)[0]["rank"]
        return []

    def write_test_split(self, pairs: Sequence[Pair]) -> None:
        write_text(self.test_source, "".join(f"{pair.source}\n" for pair in pairs))
        write_text(self.test_reference, "".join(f"{pair.target}\n" for pair in pairs))

    def log(self, record: dict[str, Any]) -> None:
        try:
            with self.metrics.open("a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")
        except OSError as error:
            raise cannot_write(self.metrics, error) from error

    def rewind_log(self, step: int) -> None:
        """Forgets the records of steps that will be taken again, and any that a crash cut short."""
        kept = []
        for line in self.metrics.read_bytes().splitlines() if self.metrics.exists() else []:
            with suppress(ValueError):
                if json.loads(line)["step"] <= step:
                    kept.append(f"{line.decode()}\n")
        write_text(self.metrics, "".join(kept))
