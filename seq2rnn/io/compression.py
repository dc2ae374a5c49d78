"""Unpacks gzip, bzip2 and xz as a stream, and refuses what expands out of all proportion."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from seq2rnn.errors import UserError

CHUNK_BYTES = 1 << 18
MAX_EXPANSION = 200  # Text shrinks to a third or so, and wordy XML to a twentieth.
ALLOWANCE_BYTES = 100_000_000

_OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def decompress(name: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unpacks the chunks if their first bytes say that they are compressed, whatever the name."""
    if not (head := next(chunks, b"")):
        return
    chunks = chain([head], chunks)
    opener = next((opener for magic, opener in _OPENERS.items() if re.match(magic, head)), None)
    yield from _expand(name, _CountingStream(chunks), opener) if opener else chunks


def check_expansion(name: str, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > ALLOWANCE_BYTES + MAX_EXPANSION * packed_bytes:
        raise UserError(
            f"{name} expands past the limit of {ALLOWANCE_BYTES // 10**6} MB plus "
            f"{MAX_EXPANSION} times its packed size. If it really is a corpus, unpack it first."
        )


class _CountingStream(io.RawIOBase):
    """Presents chunks as the file that a decompressor wants, and counts the bytes it takes."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks = chunks
        self.chunk = io.BytesIO()
        self.taken = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (count := self.chunk.readinto(buffer)):
            self.chunk = io.BytesIO(next(self.chunks, b""))
            count = self.chunk.readinto(buffer)
        self.taken += count
        return count


def _expand(name: str, packed: _CountingStream, opener: Callable[..., Any]) -> Iterator[bytes]:
    """Holds chunks back while the ratio is suspect, so that no work is spent before a refusal."""
    held: list[bytes] = []
    size = 0
    with opener(io.BufferedReader(packed)) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            held.append(chunk)
            size += len(chunk)
            check_expansion(name, packed.taken, size)
            if size <= MAX_EXPANSION * packed.taken:
                yield from held
                held.clear()
    yield from held
