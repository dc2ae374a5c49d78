"""Keeps users' corrections in a file, and in the memory of each direction.

The file is replaced whole with each change, so a kill cannot damage it, and a withdrawn text
leaves no trace. It is first read again if a person or another server has changed it.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import cannot_write, remove_drafts, replacing
from seq2rnn.files.corpora import corrections as corrections_file
from seq2rnn.files.corpora.corrections import COLUMNS, ENDINGS, Correction
from seq2rnn.files.opening import find_file
from seq2rnn.messages import log
from seq2rnn.server.directions import Directions, ServedDirection
from seq2rnn.server.limits import MEGABYTE, Refusal
from seq2rnn.server.threads import on_thread
from seq2rnn.text.cleaning import clean, clean_line
from seq2rnn.text.languages import Direction
from seq2rnn.text.segment import Pair
from seq2rnn.text.stages.memory import source_key

LOCK_SECONDS = 20

Targets = dict[tuple[Direction, str], str]
"""The correction of each source in each direction, the oldest first."""


class Corrections:
    """Each of the directions must have a memory. The file is made if it does not exist."""

    def __init__(self, path: Path, directions: Directions, most_bytes: int) -> None:
        self._path, self._ending = path.resolve(), path.suffix.lower()
        if self._ending not in ENDINGS:
            raise UserError(
                f"The file of corrections, {path}, needs one of the endings {', '.join(ENDINGS)}."
            )
        self._directions, self._most_bytes = directions, most_bytes
        self._targets: Targets = {}
        self._version: tuple[int, ...] | None = None
        self._thread = ThreadPoolExecutor(1)
        with self._locked_and_read():
            remove_drafts(self._path.parent, self._path.name)
            if not self._version:
                self._write({})

    def has(self, direction: ServedDirection, source: str) -> bool:
        return _key(direction, source) in self._targets

    async def keep(self, direction: ServedDirection, source: str, target: str) -> None:
        """When it returns, the correction is on disk and in use."""
        target = "\n".join(map(clean_line, target.splitlines())).strip()
        await self._change(_key(direction, source), target, None)

    async def withdraw(self, direction: ServedDirection, source: str, target: str | None) -> None:
        """If a target is given, a correction that has replaced it stays."""
        await self._change(_key(direction, source), "", target)

    async def _change(self, key: tuple[Direction, str], target: str, expected: str | None) -> None:
        def change() -> None:
            with self._locked_and_read():
                targets = dict(self._targets)
                old = targets.pop(key, "")
                if not (target or (old and clean(old) == clean(expected or old))):
                    raise Refusal(404, "The server has no such correction.")
                self._write({**targets, key: target} if target else targets)

        try:
            await on_thread(change, self._thread)
        except Refusal:
            raise
        except UserError as error:
            # The message of a file that cannot be read may quote a user's text.
            reason = error if error.__cause__ else f"{self._path} can no longer be read."
            log.LOGGER.error(f"Error: a correction was not stored. {reason}")
            raise Refusal(500, "The server could not store the change. Its log says why.") from None

    @contextmanager
    def _locked_and_read(self) -> Iterator[None]:
        try:
            with FileLock(self._path.with_name(f".{self._path.name}.lock"), LOCK_SECONDS):
                if (version := self._current_version()) != self._version:
                    self._use(self._read() if version else {})
                    self._version = version
                yield
        except OSError as error:
            raise cannot_write(self._path, error) from error

    def _current_version(self) -> tuple[int, ...] | None:
        """None if the file is missing or empty."""
        if not (self._path.exists() and (status := self._path.stat()).st_size):
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read(self) -> Targets:
        head, file = find_file(self._path).peek()
        if not corrections_file.starts_corrections(head):
            raise UserError(
                f"{self._path} is not a file of corrections, whose columns are "
                f"{', '.join(COLUMNS)}. Give a new name. A file of pairs can be the --memory."
            )
        targets: Targets = {}
        for _, (direction, source, target) in corrections_file.read_rows(file):
            if served := self._directions.get(*direction):  # The file may spell it otherwise.
                direction = served.translator.profile.direction
            source = source_key(source)
            targets.pop((direction, source), None)
            if target:
                targets[direction, source] = target
        return targets

    def _write(self, targets: Targets) -> None:
        rows = (Correction(*key, target) for key, target in targets.items())
        data = corrections_file.write(rows, self._ending)
        if len(data) > self._most_bytes and len(data) > self._path.stat().st_size:
            raise Refusal(
                507,
                f"The server's corrections have reached the limit of "
                f"{self._most_bytes / MEGABYTE:g} MB. Tell the person who runs it.",
            )
        with replacing(self._path) as draft:
            draft.write_bytes(data)
        self._version = self._current_version()
        self._use(targets)

    def _use(self, targets: Targets) -> None:
        """Brings the memories up to date. Rows of other directions only stay in the file."""
        withdrawn = self._targets.keys() - targets.keys()
        changed = {key: x for key, x in targets.items() if self._targets.get(key) != x}
        for served in self._directions.all:
            memory, wanted = served.resources.memory, served.translator.profile.direction
            assert memory is not None
            for direction, source in withdrawn:
                if direction == wanted:
                    memory.withdraw(source)
            memory.add([Pair(source, x) for (its, source), x in changed.items() if its == wanted])
        self._targets = targets


def _key(direction: ServedDirection, source: str) -> tuple[Direction, str]:
    return direction.translator.profile.direction, source_key(source)
