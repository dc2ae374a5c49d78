"""An export replaces only an earlier export, and never a file that someone has added to it."""

from collections.abc import Iterable
from pathlib import Path

from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import listing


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
