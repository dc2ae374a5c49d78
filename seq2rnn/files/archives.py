"""Looks inside zip archives, and finds the corpus among the other files that they hold."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from seq2rnn.errors import UserError
from seq2rnn.files.compression import check_expansion
from seq2rnn.files.containers import signature
from seq2rnn.messages.quoting import listing

NOT_CORPUS = re.compile(
    r"""
      (^|/) (__MACOSX/ | \.[^./] | ~\$ | thumbs\.db$ | desktop\.ini$)
    | (^|/) _? (read[-_ ]?me | licen[cs]e | about | copying | notice | citation | changelog)
      (\.(txt|rst))? $
    | \.(ids|scores|xml|dtd|md|pdf|html?) $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DOCUMENT_MEMBERS = frozenset(["[Content_Types].xml", "mimetype"])
"""Microsoft Office's files have the first, and OpenDocument's and EPUB's the second."""


def is_archive(path: Path) -> bool:
    """Whether this is a zip of files. A workbook or an e-book is a zip too, but is one file."""
    if not path.is_file():  # Bytes that are read from a pipe cannot be read again.
        return False
    with path.open("rb") as stream:
        is_zip = signature(stream.read(4)) == "ZIP"
        stream.seek(0)
    return is_zip and _DOCUMENT_MEMBERS.isdisjoint(_members(path))


def find_members(name: str, path: Path, wanted: str | None) -> list[str]:
    """The member that was asked for, or else all that could hold the text. It is never empty."""
    members = _members(path)
    if wanted is None:
        found = [member for member in members if not NOT_CORPUS.search(member)]
    else:
        found = [wanted] if wanted in members else []
    if not found:
        raise UserError(
            f"{name} holds no {wanted or 'corpus'}. Its files are: {listing(members)}. "
            f"Name one as {name}/FILE."
        )
    return found


@contextmanager
def open_member(name: str, path: Path, member: str) -> Iterator[io.BufferedReader]:
    with _open(path) as archive:
        check_members(name, [archive.getinfo(member)], path.stat().st_size)
        with archive.open(member) as stream:
            yield cast(io.BufferedReader, stream)


def check_members(name: str, members: list[zipfile.ZipInfo], archive_bytes: int) -> None:
    """Refuses members that are encrypted, or whose declared sizes are too large.

    `zipfile` enforces the declared size only for stored and deflated members, so the other methods
    of compression are refused too.
    """
    for member in members:
        is_encrypted = member.flag_bits & 1
        if is_encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UserError(f"{name} is encrypted or zipped by an unusual method. Unpack it first.")
    check_expansion(name, archive_bytes, sum(member.file_size for member in members))


def _members(path: Path) -> list[str]:
    with _open(path) as archive:
        return [member for member in archive.namelist() if not member.endswith("/")]


def _open(path: Path) -> zipfile.ZipFile:
    """Most programs write names in UTF-8 without saying so, but the standard's default is cp437."""
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)
