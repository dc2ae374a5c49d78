"""Refuses an output that would replace something which is read, or which is write-protected."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from seq2rnn.config.locations import absolute, is_stream
from seq2rnn.errors import UserError
from seq2rnn.files.opening import STANDARD_INPUT, split_member
from seq2rnn.messages.quoting import listing

Inputs = Mapping[str, Iterable[object]]
"""All that a command reads, by what a message calls it, such as "the glossary".

A `Path` of a folder stands for all that is in it. Values such as None are ignored.
"""

_ANY_WRITER = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_output(path: Path | None, inputs: Inputs) -> None:
    """Checks a file that is to be written. None is standard output."""
    if path is None:
        _check_apart("Standard output", _identities(sys.stdout), inputs)
    elif path.is_dir():
        raise UserError(f"The output {path} is a folder. Give a file, or use --output-dir.")
    else:
        _check_apart(f"The output {path}", _identities(path), inputs, path)
        if not is_stream(path):
            _check_writable(path)


def check_output_folder(folder: Path, inputs: Inputs) -> None:
    """Checks a folder that is to be replaced with all that it holds."""
    for role, place in _places(inputs):
        if isinstance(place, Path) and (_lies_in(folder, place) or _lies_in(place, folder)):
            raise UserError(f"The output {folder} would change {role}. Give a new folder.")
    _check_writable(folder)
    for path in folder.glob("*"):
        _check_writable(path)


def is_same_file(location: str | Path, path: Path) -> bool:
    return path.is_file() and bool(_identities(path) & _identities(_place(location)))


def _check_apart(
    name: str, written: set[tuple[int, int]], inputs: Inputs, path: Path | None = None
) -> None:
    for role, place in _places(inputs):
        if written & _identities(place) or _lies_in(path, place):
            raise UserError(f"{name} is also {role}. Give another name.")


def _places(inputs: Inputs) -> Iterator[tuple[str, Path | TextIO]]:
    for role, locations in inputs.items():
        for location in locations:
            if isinstance(location, str) and os.path.isdir(location):  # noqa: PTH112
                continue  # The user gave a folder for a file, which its reader will explain.
            if isinstance(location, str | os.PathLike):
                yield role, _place(location)


def _place(location: str | os.PathLike[str]) -> Path | TextIO:
    """What a location is read from. For a member of a zip, that is the zip."""
    if location == STANDARD_INPUT:
        return sys.stdin
    return Path(split_member(absolute(os.fspath(location)))[0])


def _identities(place: Path | TextIO) -> set[tuple[int, int]]:
    """The device and number of each regular file here, which are the same through any link."""
    found = set()
    for file in [place, *place.glob("*")] if isinstance(place, Path) else [place]:
        with suppress(OSError):
            status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode):
                found.add((status.st_dev, status.st_ino))
    return found


def _lies_in(path: Path | None, place: Path | TextIO) -> bool:
    """Whether the path is the place or lies inside it. The path need not exist yet."""
    if path is None or is_stream(path) or not isinstance(place, Path):
        return False
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(place))


def _check_writable(path: Path) -> None:
    """Checks the file's mode too, because the system lets an administrator write anything."""
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        raise UserError(f"The output {path} is a link that leads to itself. Give another name.")
    existing = next(x for x in (target, *target.parents) if x.exists())
    if not (os.access(existing, os.W_OK) and existing.stat().st_mode & _ANY_WRITER):
        where = "is write-protected" if existing == target else "is in a write-protected folder"
        raise UserError(f"The output {path} {where}. Give another name, or make it writable.")


def check_replaceable(folder: Path, mark: str | Path, patterns: Iterable[str]) -> None:
    """Refuses a folder that is neither new, nor empty, nor just an earlier export.

    Args:
        mark: a file that every export of this kind has.
        patterns: find all the files and folders that such an export may have.
    """
    if folder.is_file():
        raise UserError(f"{folder} is a file. Give a new folder.")
    others = set(folder.glob("*"))
    if (folder / mark).is_file():
        ours = {path for pattern in patterns for path in folder.glob(pattern)}
        others = others.union(*(path.glob("*") for path in ours)) - ours
    if others:
        names = sorted(path.relative_to(folder).as_posix() for path in others)
        raise UserError(
            f"{folder} is not just an earlier export, and replacing it would delete "
            f"{listing(names)}. Give a new folder."
        )
