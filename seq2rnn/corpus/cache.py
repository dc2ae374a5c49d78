"""Where a large corpus is kept once it is prepared, with all that is then worked out from it.

An entry is a folder named after the settings and the content of the files, so none goes stale.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from seq2rnn.errors import UserError
from seq2rnn.files import downloads
from seq2rnn.files.atomic import locked, remove_drafts, replacing
from seq2rnn.files.opening import digest_files

VERSION = 28
"""Raise it whenever the same files and settings would be prepared differently.

A checkpoint stores it, so that a new way of reading is not taken for an edit to the files.
"""
MAX_ENTRIES, MAX_OF_A_KIND = 4, 2
DAMAGE_ERRORS = (OSError, ValueError, EOFError)
"""What reading a missing or damaged file raises. It is then made anew."""
_SOURCES, _CHECKSUMS = "sources.json", "checksums.json"

T = TypeVar("T")


class Cache:
    """One corpus's entry. A small corpus has no entry, so everything is computed each time.

    Args:
        context: whatever the values depend on, apart from the entry's own corpus and their keys.
    """

    def __init__(self, folder: Path | None = None, context: object = None) -> None:
        self.folder, self.context = folder, context

    def cached_folder(
        self, key: tuple, make: Callable[[Path], None], read: Callable[[Path], T]
    ) -> T:
        """Reads the folder that `make` has filled for this key. A key's first item is its kind."""
        assert self.folder
        folder = self.folder / f"{key[0]}-{fingerprint((key, self.context))}"
        with suppress(*DAMAGE_ERRORS):
            return read(verified(folder))
        with locked(self.folder):
            with suppress(*DAMAGE_ERRORS):  # Another process may have been quicker.
                return read(verified(folder))
            remove_drafts(self.folder)
            for older in _oldest(self.folder, f"{key[0]}-*", MAX_OF_A_KIND - 1):
                shutil.rmtree(older, ignore_errors=True)
            with replacing(folder) as draft:
                draft.mkdir()
                make(draft)
                _seal(draft)
            return read(folder)

    def cached_value(self, key: tuple, compute: Callable[[], T]) -> T:
        """The result of `compute`, which must be a value that JSON can hold."""
        if not self.folder:
            return compute()

        def make(folder: Path) -> None:
            (folder / "value.json").write_text(json.dumps(compute()))

        return self.cached_folder(
            key, make, lambda folder: json.loads((folder / "value.json").read_text())
        )


def find_entry(settings: object) -> Path | None:
    """The entry that was made with these settings, from files that are still the same."""
    for folder in _root().glob(f"{fingerprint(settings)}-*"):
        with suppress(OSError, TypeError, ValueError):
            sources = json.loads((folder / _SOURCES).read_text())
            if sources == digest_files(map(Path, sources)):
                with suppress(OSError):  # Even a cache that cannot be written is of use.
                    os.utime(folder)
                return folder
    return None


def add_entry(settings: object, sources: dict[str, str], make: Callable[[Path], None]) -> Path:
    """Makes an entry, in place of an older one of the same settings and of the least used."""
    prefix = fingerprint(settings)
    folder = _root() / f"{prefix}-{fingerprint(sources)}"
    if not os.access(next(x for x in folder.parents if x.exists()), os.W_OK):
        advice = "Allow that" if os.name == "nt" else "Allow that, or set XDG_CACHE_HOME"
        raise UserError(
            f"A corpus of this size is kept in {_root()}, which cannot be written. {advice}."
        )
    with locked(_root()):
        remove_drafts(_root())
        outdated = {*_root().glob(f"{prefix}-*"), *_oldest(_root(), "*-*", MAX_ENTRIES - 1)}
        for entry in outdated - {folder}:
            with locked(entry, wait=False) as idle:  # A run that has the files open can go on.
                if idle:
                    shutil.rmtree(entry, ignore_errors=True)
        try:
            verified(folder)  # Another process may have been quicker.
        except DAMAGE_ERRORS:
            with replacing(folder) as draft:
                draft.mkdir()
                make(draft)
                (draft / _SOURCES).write_text(json.dumps(sources))
                _seal(draft)
    return folder


def verified(folder: Path) -> Path:
    """The folder, if its own files are as they were written. Otherwise it raises an error."""
    if json.loads((folder / _CHECKSUMS).read_bytes()) != _checksums(folder):
        raise ValueError("a checksum is wrong")
    return folder


def _seal(folder: Path) -> None:
    (folder / _CHECKSUMS).write_text(json.dumps(_checksums(folder)))


def _checksums(folder: Path) -> dict[str, str]:
    files = (x for x in folder.glob("[!.]*") if x.is_file() and x.name != _CHECKSUMS)
    return {Path(name).name: digest for name, digest in digest_files(files).items()}


def fingerprint(value: Any) -> str:
    return hashlib.sha256(repr((VERSION, value)).encode()).hexdigest()[:16]


def _oldest(folder: Path, pattern: str, keep: int) -> list[Path]:
    """All but the newest few that match."""
    return sorted(folder.glob(pattern), key=lambda path: -path.stat().st_mtime)[keep:]


def _root() -> Path:
    return downloads.cache_folder() / "prepared"
