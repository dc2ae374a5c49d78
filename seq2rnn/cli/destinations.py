"""Which input's result goes where. No input is overwritten, no output left half done."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from seq2rnn.errors import UserError
from seq2rnn.io.atomic import replacing
from seq2rnn.io.files import STANDARD_INPUT

_PACKINGS = (".gz", ".bz2", ".xz", ".zip")


def plan_outputs(
    inputs: Sequence[str], output: Path | None, folder: Path | None
) -> dict[Path | None, Sequence[str]]:
    """Each destination with the inputs that go to it. None is standard output."""
    if output and folder:
        raise UserError("Give either --output or --output-dir, not both.")
    plan: dict[Path | None, Sequence[str]] = {}
    if folder is None:
        plan[None if output == Path("-") else output] = inputs
    else:
        for location in inputs:
            destination = folder / _output_name(location)
            if destination in plan:
                raise UserError(f"Two inputs would both be written to {destination}. Rename one.")
            plan[destination] = [location]
    for path in filter(None, plan):
        check_destination(path, inputs)
    return plan


def is_stream(path: Path) -> bool:
    """A pipe or a device can be read only once, and is written to but never replaced."""
    inherited = re.match(r"/dev/(fd/|std)|/proc/self/fd/", path.as_posix()) is not None
    return inherited or path.is_fifo() or path.is_char_device() or path.is_socket()


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
    elif is_stream(path):
        with path.open("a", encoding="utf-8", newline="\n") as file:
            yield file
    else:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            yield file


def _output_name(location: str) -> str:
    if location == STANDARD_INPUT:
        raise UserError("--output-dir needs input files to name its own after. Use -o for a pipe.")
    path = Path(location)
    return path.stem if path.suffix.lower() in _PACKINGS else path.name


def check_destination(path: Path, inputs: Sequence[str]) -> None:
    if path.is_dir():
        raise UserError(f"The output {path} is a folder. Give a file, or use --output-dir.")
    for location in inputs:
        # The parents count because an input may be a member of a zip.
        given = Path(location)
        for place in [0] if location == STANDARD_INPUT else [given, *given.parents]:
            with suppress(OSError):
                if path.is_file() and os.path.samestat(os.stat(place), path.stat()):  # noqa: PTH116
                    raise UserError(f"The output {path} is also an input. Give another name.")
