"""The three ways to say where data is: a URL, a `corpus:split` name or a path."""

import os
import re
from pathlib import Path

# Both need two characters before the colon, since one alone is a Windows drive.
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_CORPUS_NAME = re.compile(r"[a-z][\w-]+:[\w-]+", re.IGNORECASE | re.ASCII)


def is_url(location: str) -> bool:
    """Whether the location starts with a scheme, as `https://example.org/pairs.tsv` does."""
    return bool(_URL.match(location))


def is_corpus_name(location: str) -> bool:
    """Whether the location has the form of `multi30k:val`. A dot or a slash makes it a path."""
    return bool(_CORPUS_NAME.fullmatch(location))


def is_stream(path: Path) -> bool:
    """A pipe or a device can be read only once, and is written to but never replaced."""
    inherited = re.match(r"/dev/(fd/|std)|/proc/self/fd/", path.as_posix()) is not None
    return inherited or path.is_fifo() or path.is_char_device() or path.is_socket()


# These use os.path because pathlib would follow links, which can change a file's suffix, and
# would raise on an unknown `~name` or a name that is too long.


def absolute(path: str | Path) -> str:
    """The absolute path. A relative one starts at the working directory, and `~` is expanded."""
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111


def exists(path: str) -> bool:
    """Whether the path exists, or points inside a file, as `corpus.zip/member.txt` does."""
    return os.path.exists(path) or any(map(os.path.isfile, Path(path).parents))  # noqa: PTH110
