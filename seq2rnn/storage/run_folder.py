"""A run's folder, and the lock that lets only one `fit` use it at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import cannot_write, locked, remove_drafts, write_lines
from seq2rnn.files.lines import read_aligned
from seq2rnn.files.opening import digest_files
from seq2rnn.files.outputs import Inputs
from seq2rnn.storage.arrays import DamagedError, read_arrays
from seq2rnn.storage.checkpoints import Checkpoint, read_checkpoint
from seq2rnn.storage.model_folder import MODEL_FILES, WEIGHTS, find_model
from seq2rnn.text.languages import Direction
from seq2rnn.text.segment import Pair

_RECORD_KEYS = {"step", "epochs", "loss", "seconds", "train_seconds", "target_tokens"}


class StoredSplit:
    """A copy of a split's cleaned pairs, so that a run can be evaluated without its corpus."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = folder / "source.txt", folder / "reference.txt"
        self.scores = folder / "scores.json"
        self._checksums = folder / "checksums.txt"

    def write(self, pairs: Sequence[Pair]) -> None:
        for side, path in enumerate(self.files):
            write_lines(path, (pair[side] for pair in pairs))
        write_lines(self._checksums, digest_files(self.files).values())

    def read(self) -> list[Pair]:
        """The pairs, or an empty list if the run has no such split."""
        if not all(path.exists() for path in self.files):
            return []
        if self._checksums.exists():
            recorded = self._checksums.read_bytes()
            for path, digest in digest_files(self.files).items():
                if digest.encode() not in recorded:
                    raise DamagedError(Path(path), f"it does not match {self._checksums}")
        return list(map(Pair, *read_aligned(self.files)))


class Splits(NamedTuple):
    dev: StoredSplit
    test: StoredSplit

    @property
    def scored(self) -> dict[str, StoredSplit]:
        """Those that have scores, by their titles. Dev is scored only if there is no test split."""
        splits = {"Dev": self.dev, "Test": self.test}
        return {title: split for title, split in splits.items() if split.scores.exists()}


class Run:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.config = self.folder / "config.yaml"
        self.model = self.folder / "model"
        self.checkpoints = self.folder / "checkpoints"
        self.metrics = self.folder / "metrics.jsonl"
        self.tensorboard = self.folder / "tensorboard"
        self.data = self.folder / "given-pairs"
        self.report = self.folder / "report.html"
        self.unfinished = self.folder / "unfinished"
        """An empty file that is there from the start of training until the report is written."""
        self.dev, self.test = StoredSplit(self.folder / "dev"), StoredSplit(self.folder / "test")
        self.trained_text = self.folder / "trained-text.npz"
        self.parent_model = self.checkpoints / "parent-model"
        self.parent_text = self.checkpoints / "parent-text.npz"

    @property
    def files(self) -> list[Path]:
        """What training wrote, apart from the report. A user may keep other files beside these."""
        files = [self.config, self.metrics, self.unfinished, self.trained_text]
        splits = [self.dev.folder, self.test.folder]
        return [*files, *splits, self.model, self.checkpoints, self.data, self.tensorboard]

    @property
    def has_started(self) -> bool:
        return any(self.checkpoints.glob("step-*.npz"))

    @property
    def has_parent(self) -> bool:
        """Whether it holds a copy of a model that it was fine-tuned from."""
        return self.parent_text.exists()

    def splits(self, directions: Iterable[Direction]) -> dict[Direction, Splits]:
        """Takes all of the model's directions. Those after the first have folders of their own."""
        found: dict[Direction, Splits] = {}
        for direction in directions:
            name = "-to-".join(quote(language, safe="") for language in direction) if found else ""
            found[direction] = Splits(
                *(StoredSplit(x.folder / name) for x in (self.dev, self.test))
            )
        return found

    @contextmanager
    def locked(self) -> Iterator[None]:
        with locked(self.folder, wait=False) as held:
            if not held:
                raise UserError(
                    f"Another `seq2rnn fit` is running in {self.folder}. "
                    "Wait for it, stop it, or give another `output`."
                )
            splits = self.dev.folder, self.test.folder
            for folder in (self.folder, self.model, self.checkpoints, self.data, *splits):
                remove_drafts(folder)
            yield

    def last_checkpoint(self) -> Checkpoint | None:
        """The newest checkpoint, or None for a new run.

        A run writes a checkpoint before anything else. So in a folder without one, any files belong
        to the user and must not be overwritten.
        """
        checkpoint = read_checkpoint(self.checkpoints)
        ours = self.config, self.model, self.metrics, self.report, self.dev.folder, self.test.folder
        taken = [path.name for path in ours if path.exists()]
        if checkpoint is None and taken:
            raise UserError(
                f"`output` is {self.folder}, which has no checkpoint to resume from but holds "
                f"{', '.join(taken)}. Nothing was overwritten. Give another `output`."
            )
        return checkpoint

    def best_rank(self) -> list[float]:
        """The stored model's validation result. With no model it is empty, which ranks last."""
        return self._model_header().get("rank", [])

    def best_step(self) -> int:
        """The step that the stored model is from. With no model it is 0."""
        return self._model_header().get("step", 0)

    def _model_header(self) -> dict[str, Any]:
        with suppress(FileNotFoundError, UserError):
            return read_arrays(self.model / WEIGHTS)[0]
        return {}

    def log(self, record: dict[str, Any]) -> None:
        try:
            with self.metrics.open("a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")
        except OSError as error:
            raise cannot_write(self.metrics, error) from error

    def records(self) -> list[dict[str, Any]]:
        """Every record in the log, except those that are damaged or still being written."""
        records = []
        for line in self.metrics.read_bytes().splitlines() if self.metrics.exists() else []:
            with suppress(ValueError):
                records.append(json.loads(line))
        return [x for x in records if isinstance(x, dict) and x.keys() >= _RECORD_KEYS]

    def dev_sample_size(self) -> int:
        """How many dev pairs to translate after training. A short trial should also end soon."""
        steps = max((record["step"] for record in self.records()), default=0)
        return min(max(steps, 100), 1000)

    def rewind_log(self, step: int) -> None:
        """Removes the records after `step`, because those steps will be taken again."""
        write_lines(self.metrics, (json.dumps(x) for x in self.records() if x["step"] <= step))


def run_of(model: str | Path) -> Run | None:
    """None for a model folder that has been taken out of its run."""
    return _run_around(find_model(model))


def _run_around(folder: Path) -> Run | None:
    run = Run(folder.resolve().parent)
    return run if run.model == folder.resolve() and run.config.is_file() else None


def model_inputs(folders: Iterable[Path]) -> Inputs:
    """The files of these model folders and of their runs, which no output may replace."""
    paths: list[Path] = []
    for folder in folders:
        paths += [folder / name for name in MODEL_FILES]
        if run := _run_around(folder):
            paths += [*run.files, run.report]
    return {"a part of the model or of its run": paths}
