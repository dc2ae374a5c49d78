"""Where a large corpus is kept once it is prepared, with all that is then worked out from it.

An entry is a folder named after the settings and the content of the files, so none goes stale.
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from seq2rnn.atomic import cannot_write, remove_drafts, replacing
from seq2rnn.data import downloads

VERSION = 1
"""Raise it whenever the same files and settings would be prepared differently."""
MOST_ENTRIES = 4
_SOURCES = "sources.json"

T = TypeVar("T")


class Cache:
    """One corpus's entry. A small corpus has none, and works all out anew."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder

    def kept(self, key: object, make: Callable[[Path], None], read: Callable[[Path], T]) -> T:
        """Reads the folder that `make` has filled for this key, now or before."""
        assert self.folder
        folder = self.folder / fingerprint(key)
        with locked(self.folder):
            with suppress(
                OSError, ValueError, EOFError
            ):  # What is missing or damaged is made anew.
                return read(folder)
            remove_drafts(self.folder)
            with replacing(folder) as draft:
                draft.mkdir()
                make(draft)
            return read(folder)

    def remembered(self, key: object, compute: Callable[[], T]) -> T:
        """A value that JSON can hold."""
        if not self.folder:
            return compute()

        def make(folder: Path) -> None:
            (folder / "value.json").write_text(json.dumps(compute()))

        return self.kept(key, make, lambda folder: json.loads((folder / "value.json").read_text()))


def find_entry(settings: object) -> Path | None:
    """The entry that was made with these settings, from files that are still the same."""
    for folder in _root().glob(f"{fingerprint(settings)}-*"):
        with suppress(OSError, ValueError):
            sources = json.loads((folder / _SOURCES).read_text())
            if sources == digest_files(map(Path, sources)):
                folder.touch()
                return folder
    return None


def add_entry(settings: object, sources: dict[str, str], make: Callable[[Path], None]) -> Path:
    """Makes an entry, in place of an older one of the same settings and of the least used."""
    prefix = fingerprint(settings)
    folder = _root() / f"{prefix}-{fingerprint(sources)}"
    with locked(_root()):
        remove_drafts(_root())
        entries = sorted(_root().glob("[!.]*-*"), key=lambda entry: -entry.stat().st_mtime)
        others = [entry for entry in entries if not entry.name.startswith(prefix)]
        for entry in set(entries) - {folder, *others[: MOST_ENTRIES - 1]}:
            shutil.rmtree(entry, ignore_errors=True)
        if not (folder / _SOURCES).exists():  # Another process may have been quicker.
            with replacing(folder) as draft:
                draft.mkdir()
                make(draft)
                (draft / _SOURCES).write_text(json.dumps(sources))
    return folder


def digest_files(paths: Iterable[Path]) -> dict[str, str]:
    """The hash of each file. A pipe, which cannot be read twice, has a blank."""
    digests = dict.fromkeys(map(str, paths), "")
    for path in filter(Path.is_file, map(Path, digests)):
        with path.open("rb") as file:
            digests[str(path)] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


def fingerprint(value: Any) -> str:
    return hashlib.sha256(repr((VERSION, value)).encode()).hexdigest()[:16]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / ".lock", is_singleton=True).acquire()
    except OSError as error:
        raise cannot_write(folder, error) from error
    with held:
        yield


def _root() -> Path:
    return downloads.cache_folder() / "prepared"
