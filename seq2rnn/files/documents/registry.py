"""The document formats. A format's module is imported only when a file of it is read."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.loaded import LoadedFile
from seq2rnn.files.opening import File

if TYPE_CHECKING:
    from seq2rnn.files.documents.units import Document


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    module: str
    """The module of this package whose `read` makes a `Document` of a `LoadedFile`."""
    max_megabytes: int
    updating: str | None = None
    """For a catalogue, the module whose `update` adds to an old file what a source has more."""
    holds_sources: bool = False
    """Whether its translations stand beside their sources, so that it can be filled in place."""

    @property
    def is_catalogue(self) -> bool:
        return self.updating is not None

    def load(self, file: File, encoding: str | None = None) -> LoadedFile:
        return LoadedFile.read(file, encoding, self.max_megabytes)

    def read(self, source: LoadedFile) -> "Document":
        document = import_module(f"{__package__}.formats.{self.module}").read(source)
        return document._replace(name=source.name)

    def update(self, old: LoadedFile, source: LoadedFile) -> "Document":
        document = import_module(f"{__package__}.formats.{self.updating}").update(old, source)
        return document._replace(name=old.name)


TEXT = Format("text", (".txt",), "text", 5)
NAMED = {
    format_.name: format_
    for format_ in (
        TEXT,
        Format("po", (".po", ".pot"), "po", 10, "po_updating", holds_sources=True),
        Format(
            "xliff",
            (".xlf", ".xliff", ".sdlxliff"),
            "xliff.file",
            20,
            "xliff.updating",
            holds_sources=True,
        ),
        Format("json", (".json", ".arb"), "json", 5, "json_updating"),
        Format("srt", (".srt",), "subtitles.file", 5),
        Format("vtt", (".vtt",), "subtitles.file", 5),
        Format("html", (".html", ".htm", ".xhtml"), "html.file", 20),
        Format("markdown", (".md", ".markdown", ".mdx"), "markdown.file", 2),
        Format("docx", (".docx",), "docx.file", 200),
    )
}
FORMATS = {ending: format_ for format_ in NAMED.values() for ending in format_.endings}


def named_format(name: str) -> Format:
    """The format with this name or ending."""
    key = str(name).lower().removeprefix(".")
    if format_ := NAMED.get(key) or FORMATS.get(f".{key}"):
        return format_
    raise UserError(f"Unknown format {name!r}. Choose one of {', '.join(NAMED)}.")
