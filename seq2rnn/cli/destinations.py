"""Decides where each input's result goes, and writes a file whole or not at all."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from seq2rnn.config.locations import is_stream
from seq2rnn.errors import UserError
from seq2rnn.files.atomic import replacing
from seq2rnn.files.opening import PACKINGS, STANDARD_INPUT, GivenText

Plan = dict[Path | None, list[str]]
"""Each destination with the inputs that go to it. None is standard output."""


def plan_outputs(inputs: list[str], output: Path | None, folder: Path | None) -> Plan:
    if output and folder:
        raise UserError("Give either --output or --output-dir, not both.")
    plan: Plan = {}
    if folder is None:
        plan[None if output == Path("-") else output] = inputs
    else:
        for location in inputs:
            destination = folder / _output_name(location)
            if destination in plan:
                raise UserError(f"Two inputs would both be written to {destination}. Rename one.")
            plan[destination] = [location]
    return plan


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
    if location == STANDARD_INPUT or isinstance(location, GivenText):
        raise UserError("--output-dir names each output after its input file. With none, use -o.")
    path = Path(location)
    return path.stem if path.suffix.lower() in PACKINGS else path.name
