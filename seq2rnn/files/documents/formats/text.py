"""Plain text, in which each line is a unit."""

import re

from seq2rnn.files.documents.units import Code, Document, Part, Unit, render, spell, units_in
from seq2rnn.files.loaded import LoadedFile, Text


def read(source: LoadedFile) -> Document:
    file = Text(source)
    parts: list[Part] = [
        _line(x) if x.strip() else x for x in re.split(r"([\r\n]+)", file.text) if x
    ]
    return Document(list(units_in(parts)), lambda _: file.encode(render(parts)))


def _line(line: str) -> Unit:
    content = [Code("break", [x]) if x == "\t" else x for x in re.split("(\t)", line)]
    return Unit(content, [line], spell)
