"""Keeps the translations that a catalogue already holds when it is written again.

A catalogue is a PO, XLIFF or JSON file, in which people revise entries one by one. One that is
still as seq2rnn wrote it holds nobody's work, so it is simply replaced. To know such a file, the
cache keeps its hash. Without that hash, the file's translations are kept.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from seq2rnn.config.locations import is_stream
from seq2rnn.errors import UserError
from seq2rnn.files.documents.registry import FORMATS, TEXT, Format, named_format
from seq2rnn.files.documents.units import Document
from seq2rnn.files.downloads import cache_folder
from seq2rnn.files.loaded import LoadedFile
from seq2rnn.files.opening import PACKINGS, File, digest_files, find_file
from seq2rnn.files.outputs import Inputs, check_output, is_same_file
from seq2rnn.messages import log

_JSON_RESULTS = re.compile(rb'\{"(source|text)": ".*", "(translation|label|words|tags)": ')
"""How the lines start that `--json` writes, which users often keep in a `.json` file."""


def check_destination(
    destination: Path | None, sources: list[str], format_name: str | None, inputs: Inputs
) -> None:
    """Refuses a destination that is one of the inputs, unless a catalogue is updated in place.

    Args:
        sources: the inputs whose translation goes there.
    """
    format_ = FORMATS.get(destination.suffix.lower()) if destination else None
    if format_name is not None and destination and destination.suffix.lower() not in PACKINGS:
        format_ = named_format(format_name)
    may_be_in_place = format_ and format_.holds_sources and len(sources) == 1
    if destination and may_be_in_place and is_same_file(sources[0], destination):
        inputs = {**inputs, "an input": [x for x in inputs["an input"] if x != sources[0]]}
    check_output(destination, inputs)


def read_for(
    destination: Path | None, file: File, format_: Format, encoding: str | None
) -> Document:
    """The document to translate, with any translations of the destination already in it."""
    source = format_.load(file, encoding)
    document = format_.read(source)
    if destination is None:
        return document
    old = _revised(destination, format_) if format_.is_catalogue else None
    if old and old.data == source.data:
        return document._replace(holds_work=True)  # Its comments may be nowhere else.
    if old and destination.suffix.lower() in PACKINGS:
        raise _would_lose(destination, "A compressed catalogue cannot be updated.")
    if not (old and _is_readable(destination, old, format_)):
        check_holds_no_work(destination)
        return document
    updated = format_.update(old, source)
    if updated.holds_work:
        log.info(f"The translations in {destination} stay, and only missing ones are added.")
    # The old file's comments and header are someone's work too, so it never counts as a draft.
    return updated._replace(
        declared=[*document.declared, *updated.declared],
        holds_work=True,
        name=f"{source.name} or {old.name}",
    )


def is_catalogue(path: Path) -> bool:
    return _format_by_name(path).is_catalogue


def _format_by_name(path: Path) -> Format:
    return FORMATS.get(File(path.name, NotImplemented).suffix, TEXT)


def check_holds_no_work(destination: Path) -> None:
    """Refuses to replace a revised catalogue, even a damaged one, with another format."""
    format_ = _format_by_name(destination)
    old = _revised(destination, format_) if format_.is_catalogue else None
    if old and not _JSON_RESULTS.match(old.data):
        raise _would_lose(destination, f"Its format is {format_.name}, unlike the result's.")


def record_as_draft(destination: Path | None) -> None:
    """Notes that a file which was just written holds only the model's translations."""
    if destination and destination.is_file() and not is_stream(destination):
        with suppress(OSError):
            record = _record_of(destination)
            record.parent.mkdir(parents=True, exist_ok=True)
            record.touch()


def _revised(path: Path, format_: Format) -> LoadedFile | None:
    """The file's content, if it may hold someone's work."""
    if not path.is_file() or is_stream(path) or os.path.exists(_record_of(path)):  # noqa: PTH110
        return None
    source = format_.load(find_file(path), None)
    return source if source.data.strip() else None


def _is_readable(path: Path, old: LoadedFile, format_: Format) -> bool:
    """A file that has the format's ending but cannot be read may be a damaged catalogue."""
    try:
        format_.read(old)
    except UserError as error:
        if FORMATS.get(path.suffix.lower()) == format_:
            raise _would_lose(path, str(error)) from None
        return False
    return True


def _record_of(path: Path) -> Path:
    return cache_folder() / "drafts" / digest_files([path])[str(path)]


def _would_lose(destination: Path, reason: str) -> UserError:
    return UserError(
        f"The output {destination} may hold translations that would be lost. Give another name, "
        f"or delete it first. {reason}"
    )
