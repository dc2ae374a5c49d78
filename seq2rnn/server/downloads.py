"""Keeps translated files for a while, each at an address that cannot be guessed."""

import asyncio
import secrets
from pathlib import Path
from typing import NamedTuple

from seq2rnn.server.limits import Limits, Refusal


class Download(NamedTuple):
    path: Path
    name: str
    """What the user's browser saves it as. It is never part of a path on the server."""
    size: int


class Downloads:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder, self._limits = folder, limits
        self._kept: dict[str, Download] = {}

    def add(self, file: Path, name: str) -> str:
        """Moves the file here, and returns its token."""
        token, size = secrets.token_urlsafe(24), file.stat().st_size
        room = self._limits.download_bytes - size
        while self._kept and sum(x.size for x in self._kept.values()) > room:
            self._expire(next(iter(self._kept)))
        self._kept[token] = Download(file.rename(self._folder / token), name, size)
        asyncio.get_running_loop().call_later(self._limits.download_seconds, self._expire, token)
        return token

    def find(self, token: str) -> Download:
        if token not in self._kept:
            raise Refusal(
                404,
                "There is no file at this address. A translated file is kept for "
                f"{self._limits.download_seconds / 60:.0f} minutes, so translate it again.",
            )
        return self._kept[token]

    def _expire(self, token: str) -> None:
        if download := self._kept.pop(token, None):
            download.path.unlink(missing_ok=True)
