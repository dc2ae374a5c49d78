"""Quotes text from the user's files in messages, and shortens it to a readable length."""

import os
import shlex
import subprocess
from collections.abc import Collection
from itertools import islice
from pathlib import Path

MAX_CHARACTERS = 80
MAX_ITEMS = 20


def excerpt(text: str, most: int = MAX_CHARACTERS) -> str:
    return repr(text if len(text) <= most else text[:most] + "...")


def listing(items: Collection[str]) -> str:
    shown = ", ".join(map(excerpt, islice(items, MAX_ITEMS))) or "none"
    return shown if len(items) <= MAX_ITEMS else f"{shown} and {len(items) - MAX_ITEMS} more"


def short_path(path: Path) -> Path:
    """The path from the working directory, if it lies inside that."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def for_shell(*arguments: str | os.PathLike[str]) -> str:
    """Arguments as the user would type them, in a command that a message suggests."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(map(str, arguments))
