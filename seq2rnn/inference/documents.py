"""Translates documents. Of a translator this uses only its search and its languages."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import replacing
from seq2rnn.files.documents.choosing import check_destination_ending, choose_format
from seq2rnn.files.documents.languages import language_tag, narrow
from seq2rnn.files.documents.translating import Line, translate_units
from seq2rnn.files.documents.units import Document, Languages, Unit, render, units_in
from seq2rnn.files.documents.updating import check_destination, read_for, record_as_draft
from seq2rnn.files.outputs import Inputs
from seq2rnn.inference.predictor import as_strings
from seq2rnn.inference.resources import read_resources
from seq2rnn.messages import progress
from seq2rnn.storage.run_folder import model_inputs
from seq2rnn.text.languages import find_language

if TYPE_CHECKING:
    from seq2rnn.inference.translator import Translator

CHUNK_SEGMENTS, CHUNK_CHARACTERS = 1000, 100_000
"""The most that one search is given."""


class Summary(NamedTuple):
    segments: int
    """How many were translated."""
    doubtful: int
    """How many of those have a warning or a low confidence."""


def translate_file(
    translator: "Translator",
    source: str | Path,
    destination: str | Path,
    format: str | None = None,
    *,
    encoding: str | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    **options: Any,
) -> Summary:
    """Writes the translation whole or not at all.

    Args:
        format: by default the one that the source's ending or its start shows, or else `text`.
        options: those of `Translator.search`.
    """
    destination = Path(destination)
    if destination.exists() and not destination.is_file():
        raise UserError(f"The output {destination} is a folder or a device. Give a file.")
    inputs: Inputs = {
        "an input": [str(source)],
        "the glossary": [options.get("glossary")],
        "the memory": [options.get("memory")],
        **model_inputs(translator.folders),
    }
    check_destination(destination, [str(source)], format, inputs)
    file, format_ = choose_format(source, format, destination)
    check_destination_ending(destination, format_, file)
    document = read_for(destination, file, format_, encoding)
    translator = direction_for(translator, document, source_language, target_language)
    summary = write_translation(translator, document, destination, **options)
    if format_.is_catalogue and not document.holds_work:
        record_as_draft(destination)
    return summary


def write_translation(
    translator: "Translator", document: Document, destination: Path, **options: Any
) -> Summary:
    with replacing(destination) as draft:
        draft.touch()  # A folder that cannot be written to shows before the work is done.
        data, lines = translate_document(translator, document, **options)
        draft.write_bytes(data)
    return Summary(len(lines), sum(bool(line.warnings) for line in lines))


def translate_html(translator: "Translator", fragments: list[str], **options: Any) -> list[str]:
    """Translates pieces of HTML, with a translator of one direction."""
    from seq2rnn.files.documents.formats.html import read_fragment

    parts = [read_fragment(fragment) for fragment in as_strings(fragments, "fragments")]
    _translate(translator, [unit for own in parts for unit in units_in(own)], **options)
    return list(map(render, parts))


def translate_document(
    translator: "Translator", document: Document, **options: Any
) -> tuple[bytes, list[Line]]:
    """The translated file, and each segment's source with its warnings."""
    lines = _translate(translator, document.units, **options)
    languages = map(language_tag, (translator.source_language, translator.target_language))
    return document.write(Languages(*languages)), lines


def direction_for(
    translator: "Translator", document: Document, source: str | None, target: str | None
) -> "Translator":
    """The one direction that fits both the user's languages and the document's own."""
    directions = translator.directions
    for side, language in enumerate((source, target)):
        if language is not None:
            label = find_language(str(language), [x[side] for x in directions])
            directions = [x for x in directions if x[side] == label]
    if directions and len(fitting := narrow(directions, document.declared, document.name)) == 1:
        return translator.direction(*fitting[0])
    return translator.direction(source, target)  # This explains what there is to choose from.


def _translate(
    translator: "Translator",
    units: Sequence[Unit],
    *,
    glossary: Any = None,
    memory: Any = None,
    keep: Any = (),
    **options: Any,
) -> list[Line]:
    if "resources" not in options:
        options["resources"] = read_resources(translator.profile, glossary, memory, keep)
    resources = options["resources"]

    def translate(sources: list[str]) -> list[Line]:
        lines: list[Line] = []
        with progress.shown("Translating") as show:
            show(0, "starting")
            for texts in _chunks(sources):
                results = translator.search(texts, **{**options, "start": len(lines)})
                for best, *_ in results:
                    warnings = best.warnings or ["low_confidence"] * best.is_doubtful
                    lines.append(Line(best.text, warnings))
                show(len(lines) / len(sources), f"{len(lines):,} segments")
        return lines

    return translate_units(
        units, translate, resources.look_up, bool(translator.pipeline.profile.literals)
    )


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
