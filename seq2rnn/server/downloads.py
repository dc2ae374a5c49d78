"""Keeps translated files for a while, each at an address that cannot be guessed."""

import asyncio
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from seq2rnn.server.limits import Limits, Refusal


@dataclass
class Download:
    path: Path
    name: str
    """What the user's browser saves it as. It is never part of a path on the server."""
    size: int
    finished: float = field(default_factory=time.monotonic)
    is_fetched: bool = False


class Downloads:
    """Each file has a temporary folder of its own, since systems delete those that grow old."""

    def __init__(self, parent: Path, limits: Limits) -> None:
        self._parent, self._limits = parent, limits
        self._kept: dict[str, Download] = {}

    @contextmanager
    def new_folder(self) -> Iterator[Path]:
        """It is removed afterwards, unless a file in it was added."""
        folder = Path(tempfile.mkdtemp(prefix="seq2rnn-", dir=self._parent))
        try:
            yield folder
        finally:
            if not any(x.path.parent == folder for x in self._kept.values()):
                shutil.rmtree(folder, ignore_errors=True)

    def add(self, file: Path, name: str) -> str:
        """Keeps a file that was made in a new folder, and returns its token."""
        token, size = secrets.token_urlsafe(24), file.stat().st_size
        room = self._limits.download_bytes - size
        while self._kept and sum(x.size for x in self._kept.values()) > room:
            self._expire(next(iter(self._kept)))
        self._kept[token] = Download(file, name, size)
        asyncio.get_running_loop().call_later(self._limits.download_seconds, self._expire, token)
        return token

    def find(self, token: str) -> Download:
        if token not in self._kept or not self._kept[token].path.is_file():
            raise Refusal(
                404,
                "There is no file at this address. A translated file is kept for "
                f"{self._limits.download_seconds / 60:.0f} minutes, so translate it again.",
            )
        return self._kept[token]

    def expects_a_client(self) -> bool:
        """Whether a file has just been finished, and is yet to be fetched."""
        recently = time.monotonic() - self._limits.grace_seconds
        return any(x.finished > recently and not x.is_fetched for x in self._kept.values())

    def clear(self) -> None:
        for token in list(self._kept):
            self._expire(token)

    def _expire(self, token: str) -> None:
        if download := self._kept.pop(token, None):
            shutil.rmtree(download.path.parent, ignore_errors=True)
