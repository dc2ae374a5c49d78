"""From a location (a path, a pipe, a URL or a zip's member) to unpacked bytes."""

import hashlib
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import cast

from seq2rnn.config.locations import is_stream, is_url
from seq2rnn.errors import UserError
from seq2rnn.files import archives
from seq2rnn.files.compression import CHUNK_BYTES, read_chunks
from seq2rnn.files.downloads import fetch, forget
from seq2rnn.messages.quoting import listing

# The standard library's decompressors raise these on bad bytes, or an OSError with no `errno`.
_DAMAGE_ERRORS = (
    EOFError,
    NotImplementedError,
    UnicodeError,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
)


def suffix_of(name: str) -> str:
    """The suffix that shows the format: `.csv` for `Pairs.CSV.gz`."""
    name = re.sub(r"[?#].*", "", name) if is_url(name) else name
    return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


@dataclass(frozen=True)
class File:
    """A file that has not been read yet, with the name that messages use for it."""

    name: str
    open: Callable[[], AbstractContextManager[io.BufferedReader]]
    is_stream: bool = False
    """Whether it can be read only once."""

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes. A pipe gives what it has, without waiting to fill a chunk."""
        with _explaining_errors(self.name), self.open() as stream:
            yield from read_chunks(self.name, stream)

    def peek(self) -> tuple[bytes, "File"]:
        """The first chunk, and a file that still starts with it, even if this one is a pipe."""
        chunks = self.chunks()
        head = next(chunks, b"")
        if not self.is_stream:
            return head, self
        return head, _BegunStream(self.name, self.open, True, chain([head], chunks))


@dataclass(frozen=True)
class _BegunStream(File):
    rest: Iterable[bytes] = ()

    def chunks(self) -> Iterator[bytes]:
        return iter(self.rest)


class GivenText(str):
    """A location that brings its content with it. Its value is the name for messages."""

    content: bytes


STANDARD_INPUT = "-"
STANDARD_INPUT_NAME = "standard input"
PACKINGS = (".gz", ".bz2", ".xz", ".zip")

_recorded: ContextVar[dict[str, str]] = ContextVar("recorded")


@contextmanager
def recording_files() -> Iterator[dict[str, str]]:
    """Records every file that is found inside the block, with its hash before it is read."""
    token = _recorded.set({})
    try:
        yield _recorded.get()
    finally:
        _recorded.reset(token)


def digest_files(paths: Iterable[Path]) -> dict[str, str]:
    """The hash of each file. A pipe cannot be read twice, so its hash is the empty string."""
    digests = dict.fromkeys(map(str, paths), "")
    for path in filter(Path.is_file, map(Path, digests)):
        with path.open("rb") as file:
            digests[str(path)] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


def find_file(location: str | Path) -> File:
    return only_file(find_files(location))


def find_files(location: str | Path) -> list[File]:
    """The file at a location or, if that is a zip, each member that could hold the text."""
    if isinstance(location, GivenText):
        return [File(str(location), lambda: io.BufferedReader(io.BytesIO(location.content)))]
    if location == STANDARD_INPUT:
        stream = cast(io.BufferedReader, sys.stdin.buffer)
        return [File(STANDARD_INPUT_NAME, lambda: nullcontext(stream), is_stream=True)]
    with _explaining_errors(str(location)):
        name, wanted = split_member(str(location))
        path = fetch(name) if is_url(name) else Path(name)
        if path.is_dir():
            inside = listing(sorted(child.name for child in path.iterdir()))
            raise UserError(f"{name} is a folder, not a file. Name one of its files: {inside}.")
        if (recorded := _recorded.get(None)) is not None:
            recorded |= digest_files([path])
        if wanted is None and not archives.is_archive(path):
            return [File(name, partial(_open, path), is_stream(path))]
        members = {
            f"{name}/{member}": member for member in archives.find_members(name, path, wanted)
        }
    return [
        File(full_name, partial(archives.open_member, full_name, path, member))
        for full_name, member in members.items()
    ]


def _open(path: Path) -> io.BufferedReader:
    return io.BufferedReader(io.FileIO(path), CHUNK_BYTES)


def only_file(files: list[File]) -> File:
    """The only file in the list. A zip with several candidates is an error."""
    if len(files) > 1:
        names = [file.name for file in files]
        archive, _ = split_member(names[0])
        members = listing([name.removeprefix(f"{archive}/") for name in names])
        raise UserError(
            f"{archive} holds {len(files)} files that could be the text: {members}. "
            f"Name the one to read, as in {names[0]}."
        )
    return files[0]


def split_member(location: str) -> tuple[str, str | None]:
    """Splits `corpus.zip/folder/pairs.tsv` into the archive and the member, if it names one."""
    for match in re.finditer(r"\.zip[/\\](?=.)", location, re.IGNORECASE):
        archive, member = location[: match.end() - 1], location[match.end() :]
        if is_url(archive) or Path(archive).is_file():
            return archive, member.replace("\\", "/")
    return location, None


@contextmanager
def _explaining_errors(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UserError(f"{name} does not exist. Check the path.") from None
    except (OSError, *_DAMAGE_ERRORS) as error:
        if isinstance(error, OSError) and error.errno:
            raise UserError(f"{name} cannot be read: {error.strerror}.") from None
        if is_url(name):
            forget(split_member(name)[0])
        raise UserError(
            f"{name} is a cut-off or damaged archive ({error}). Download or copy it again."
        ) from None
