"""Translates documents. Of a translator this uses only its search and its languages."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from seq2rnn.documents.languages import choose_direction, language_tag
from seq2rnn.documents.registry import check_ending, find_format
from seq2rnn.documents.translating import Line, translate_units
from seq2rnn.documents.units import Document, Languages, Unit, render, units_in
from seq2rnn.errors import UserError
from seq2rnn.inference.predictor import as_strings
from seq2rnn.inference.resources import read_resources
from seq2rnn.io.atomic import replacing
from seq2rnn.messages import progress

if TYPE_CHECKING:
    from seq2rnn.inference.translator import Translator

CHUNK = 1000
_CHARACTERS_PER_SEGMENT = 200
"""A chunk of segments that are longer than this has fewer of them."""


class Summary(NamedTuple):
    translated: int
    """The number of segments."""
    to_check: int
    """How many of them have a warning, or are doubtful."""


def translate_file(
    translator: "Translator",
    source: str | Path,
    destination: str | Path,
    *,
    format: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Summary:
    """Writes the translation whole or not at all.

    Args:
        format: by default that of the source's ending, or else `text`.
        options: those of `Translator.search`, and `chunk`, the most segments in one search.
    """
    format_, destination = find_format(source, format), Path(destination)
    if destination.is_dir():
        raise UserError(f"The output {destination} is a folder. Give a file.")
    if destination.exists() and Path(source).exists() and destination.samefile(source):
        raise UserError(f"The output {destination} is also the input. Give another name.")
    check_ending(destination, format_, source)
    document = format_.read(source, encoding)
    with replacing(destination) as draft:
        data, lines = translate_document(translator, document, str(source), **options)
        draft.write_bytes(data)
    return Summary(len(lines), sum(bool(line.warnings) for line in lines))


def translate_html(translator: "Translator", fragments: list[str], **options: Any) -> list[str]:
    """Translates pieces of HTML. The options are those of `translate_file`."""
    from seq2rnn.documents.html import read_fragment

    parts = [read_fragment(fragment) for fragment in as_strings(fragments, "fragments")]
    translator = translator.direction(*_take_languages(options))
    _translate(translator, [unit for own in parts for unit in units_in(own)], **options)
    return list(map(render, parts))


def translate_document(
    translator: "Translator", document: Document, name: str, **options: Any
) -> tuple[bytes, list[Line]]:
    """The translated file, and each segment's source with its warnings."""
    translator = direction_for(translator, document, name, *_take_languages(options))
    lines = _translate(translator, document.units, **options)
    languages = map(language_tag, (translator.source_language, translator.target_language))
    return document.write(Languages(*languages)), lines


def direction_for(
    translator: "Translator", document: Document, name: str, source: str | None, target: str | None
) -> "Translator":
    """The direction that the user asked for, or that the document's own languages leave."""
    directions = [Languages(*direction) for direction in translator.directions]
    if source and target:
        chosen = translator.direction(source, target)
        directions = [Languages(chosen.source_language, chosen.target_language)]
    wish = Languages(source or "", target or "")
    return translator.direction(
        *(choose_direction(directions, wish, document.declared, name) or (source, target))
    )


def _take_languages(options: dict[str, Any]) -> tuple[str | None, str | None]:
    return options.pop("source_language", None), options.pop("target_language", None)


def _translate(
    translator: "Translator",
    units: Sequence[Unit],
    *,
    chunk: int = CHUNK,
    glossary: Any = None,
    memory: Any = None,
    keep: Any = (),
    **options: Any,
) -> list[Line]:
    resources = read_resources(translator.spec.metadata, glossary, memory, keep)
    options |= resources._asdict()

    def translate(sources: list[str]) -> list[Line]:
        lines: list[Line] = []
        with progress.shown("Translating") as show:
            show(0, "starting")
            for texts in _chunks(sources, chunk):
                for best, *_ in translator.search(texts, **{**options, "start": len(lines)}):
                    lines.append(Line(best.text, best.warnings or ["doubtful"] * best.is_doubtful))
                show(len(lines) / len(sources), f"{len(lines):,} segments")
        return lines

    return translate_units(units, translate, resources.look_up)


def _chunks(texts: Iterable[str], most: int) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        if chunk and (len(chunk) >= most or size + len(text) > most * _CHARACTERS_PER_SEGMENT):
            yield chunk
            chunk, size = [], 0
        chunk.append(text)
        size += len(text)
    yield chunk
