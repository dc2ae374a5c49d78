"""The document formats. A format's module is imported only when a file of it is read."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.io.files import File, find_files, only_file

if TYPE_CHECKING:
    from seq2rnn.documents.units import Document


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    module: str
    """The module of this package whose `read` makes a `Document` of a `Source`."""
    max_megabytes: int

    def read(self, location: str | Path, encoding: str | None = None) -> "Document":
        from seq2rnn.io.source import Source

        source = Source.read(only_file(find_files(location)), encoding, self.max_megabytes)
        return import_module(f"{__package__}.{self.module}").read(source)


TEXT = Format("text", (".txt",), "text", 5)
NAMED = {
    format_.name: format_
    for format_ in (
        TEXT,
        Format("po", (".po", ".pot"), "po", 10),
        Format("xliff", (".xlf", ".xliff"), "xliff", 20),
        Format("json", (".json", ".arb"), "json", 5),
        Format("srt", (".srt",), "subtitles", 5),
        Format("vtt", (".vtt",), "subtitles", 5),
        Format("html", (".html", ".htm", ".xhtml"), "html", 20),
        Format("markdown", (".md", ".markdown"), "markdown", 2),
        Format("docx", (".docx",), "docx", 200),
    )
}
FORMATS = {ending: format_ for format_ in NAMED.values() for ending in format_.endings}


def find_format(location: str | Path, name: str | None = None) -> Format:
    """The format with this name or ending, or else that of the location's ending, or else text."""
    if name is None:
        return FORMATS.get(File(str(location), NotImplemented).suffix, TEXT)
    key = str(name).lower().removeprefix(".")
    if format_ := NAMED.get(key) or FORMATS.get(f".{key}"):
        return format_
    raise UserError(f"Unknown format {name!r}. Choose one of {', '.join(NAMED)}.")


def check_ending(destination: Path, format_: Format, source: str | Path) -> None:
    """Refuses a name that promises another format, unless the source's name does so too."""
    if find_format(destination) not in (TEXT, format_, find_format(source)):
        raise UserError(
            f"The translation of {source} is in the format {format_.name} too, but {destination} "
            f"has another format's ending. Give a name that ends in {format_.endings[0]}."
        )
