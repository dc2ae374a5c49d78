"""Translates documents, with any function that searches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import replacing
from seq2rnn.files.documents.choosing import check_destination_ending, choose_format
from seq2rnn.files.documents.languages import language_tag
from seq2rnn.files.documents.translating import Line, translate_units
from seq2rnn.files.documents.units import Document, Languages, Unit, render, units_in
from seq2rnn.files.documents.updating import check_destination, read_for, record_as_draft
from seq2rnn.files.outputs import Inputs
from seq2rnn.inference.results import Translation
from seq2rnn.messages import progress
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.stages.resources import Resources

CHUNK_SEGMENTS, CHUNK_CHARACTERS = 1000, 100_000
"""The most that one search is given."""


class Summary(NamedTuple):
    segments: int
    """How many were translated."""
    doubtful: int
    """How many of those have a warning or a low confidence."""
    skipped: int = 0
    """How many other texts stay as they are, because they may not be prose."""

    @classmethod
    def of(cls, document: Document, lines: Sequence[Line]) -> "Summary":
        return cls(len(lines), sum(bool(line.warnings) for line in lines), len(document.skipped))


class DocumentTranslator(NamedTuple):
    """It has one direction."""

    profile: TextProfile
    resources: Resources
    search: Callable[[list[str], int], list[list[Translation]]]
    """Takes texts, and the number of the first in the document. It applies the resources."""

    def translate(self, document: Document) -> tuple[bytes, list[Line]]:
        """The translated file, and each segment's source with its warnings."""
        lines = self._fill(document.units)
        return document.write(Languages(*map(language_tag, self.profile.direction))), lines

    def write(self, document: Document, destination: Path) -> Summary:
        """Writes the translation whole or not at all."""
        with replacing(destination) as draft:
            draft.touch()  # A folder that cannot be written to shows before the work is done.
            data, lines = self.translate(document)
            draft.write_bytes(data)
        return Summary.of(document, lines)

    def translate_html(self, fragments: list[str]) -> list[str]:
        from seq2rnn.files.documents.formats.html.flow import read_fragment

        pages = [read_fragment(fragment) for fragment in fragments]
        self._fill([unit for parts in pages for unit in units_in(parts)])
        return list(map(render, pages))

    def _fill(self, units: Sequence[Unit]) -> list[Line]:
        has_slots = bool(self.profile.literals)
        return translate_units(units, self._translate_lines, self.resources, has_slots)

    def _translate_lines(self, sources: list[str]) -> list[Line]:
        lines: list[Line] = []
        with progress.shown("Translating") as show:
            show(0, "starting")
            for texts in _chunks(sources):
                for best, *_ in self.search(texts, len(lines)):
                    is_only_unsure = best.is_doubtful and not best.warnings
                    warnings = ["low_confidence"] if is_only_unsure else best.warnings
                    lines.append(Line(best.text, warnings, best.match))
                show(len(lines) / len(sources), f"{len(lines):,} segments")
        return lines


def translate_file(
    source: str | Path,
    destination: Path,
    format_name: str | None,
    encoding: str | None,
    other_inputs: Inputs,
    translator_for: Callable[[Document], DocumentTranslator],
) -> Summary:
    """`other_inputs` are the files besides the source that the destination must not replace."""
    if destination.exists() and not destination.is_file():
        raise UserError(f"The output {destination} is a folder or a device. Give a file.")
    inputs: Inputs = {"an input": [str(source)], **other_inputs}
    check_destination(destination, [str(source)], format_name, inputs)
    file, format_ = choose_format(source, format_name, destination)
    check_destination_ending(destination, format_, file)
    document = read_for(destination, file, format_, encoding)
    summary = translator_for(document).write(document, destination)
    if format_.is_catalogue and not document.holds_work:
        record_as_draft(destination)
    return summary


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        if chunk and (len(chunk) == CHUNK_SEGMENTS or size + len(text) > CHUNK_CHARACTERS):
            yield chunk
            chunk, size = [], 0
        chunk.append(text)
        size += len(text)
    yield chunk
