"""Unpacks gzip, bzip2 and xz as a stream, and refuses a file that expands far too much."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.files.containers import signature

CHUNK_BYTES = 1 << 18
MAX_EXPANSION = 200  # Text compresses to about a third, and verbose XML to a twentieth.
ALLOWANCE_BYTES = 100_000_000

_OPENERS: dict[str | None, Callable[..., Any]] = {"GZ": gzip.open, "BZ2": bz2.open, "XZ": lzma.open}


def read_chunks(name: str, stream: io.BufferedReader) -> Iterator[bytes]:
    """The stream's bytes, unpacked if its first bytes show that it is compressed."""
    if opener := _OPENERS.get(signature(stream.peek())):
        return _unpack(name, _CountingReader(stream), opener)
    return iter(partial(stream.read1, CHUNK_BYTES), b"")


def check_expansion(name: str, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > ALLOWANCE_BYTES + MAX_EXPANSION * packed_bytes:
        raise UserError(
            f"{name} expands past the limit of {ALLOWANCE_BYTES // 10**6} MB plus "
            f"{MAX_EXPANSION} times its packed size. If it really is a corpus, unpack it first."
        )


class _CountingReader:
    """Counts the bytes that are read, since a pipe does not tell its size."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream, self.count = stream, 0

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        self.count += len(data)
        return data


def _unpack(name: str, packed: _CountingReader, opener: Callable[..., Any]) -> Iterator[bytes]:
    """Yields the unpacked chunks.

    While the compression ratio is too high, chunks are held back, so that the caller does no work
    on a file that is then refused.
    """
    held: list[bytes] = []
    size = 0
    with opener(packed) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            held.append(chunk)
            size += len(chunk)
            check_expansion(name, packed.count, size)
            if size <= MAX_EXPANSION * packed.count:
                yield from held
                held.clear()
    yield from held
