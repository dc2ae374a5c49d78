"""Which inputs of `translate` are documents, and their translation, one after another."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from seq2rnn.cli.destinations import Plan, open_output
from seq2rnn.errors import UserError
from seq2rnn.files.documents.choosing import check_destination_ending, choose_format
from seq2rnn.files.documents.formats.markdown.anchors import find_links
from seq2rnn.files.documents.registry import TEXT, Format
from seq2rnn.files.documents.updating import read_for, record_as_draft
from seq2rnn.files.loaded import Text
from seq2rnn.files.opening import File
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt

if TYPE_CHECKING:
    from seq2rnn.files.documents.translating import Line
    from seq2rnn.inference.translator import Translator

MAX_EXAMPLES = 3


class _Document(NamedTuple):
    file: File
    format: Format
    destination: Path | None


class DocumentJob:
    """Sorts the inputs into documents and lines of text.

    Args:
        line_option: an option that was given, and that only lines of text can have.
    """

    def __init__(
        self, plan: Plan, encoding: str | None, format_name: str | None, line_option: str | None
    ) -> None:
        self.encoding = encoding
        self.documents: list[_Document] = []
        self.others: dict[Path | None, list[File]] = {}
        """The inputs that are lines of text, by their destinations."""
        # --json describes lines, and its output is neither the input's format nor named for it.
        describes_lines = line_option == "--json" and format_name is None
        is_alone = sum(map(len, plan.values())) == 1
        for destination, locations in plan.items():
            named_for_input = destination if line_option != "--json" else None
            chosen = [
                choose_format(location, format_name, named_for_input, may_wait=is_alone)
                for location in locations
            ]
            files = [file for file, _ in chosen]
            file, format_ = next((x for x in chosen if x[1] != TEXT), chosen[0])
            if format_ == TEXT or describes_lines:
                self.others[destination] = files
                continue
            if advice := _advice(format_, destination, files, line_option):
                raise UserError(
                    f"To translate {file.name} as a document in the format {format_.name}, "
                    f"{advice}. To translate each line as it stands, give --format text."
                )
            if destination:
                check_destination_ending(destination, format_, file)
            self.documents.append(_Document(file, format_, destination))

    def run(
        self,
        translator: "Translator",
        languages: tuple[str | None, str | None],
        settings: Callable[[tuple[str, str]], dict[str, Any]],
    ) -> None:
        """`settings` gives the options of the search for a direction."""
        links = find_links(
            Text(format_.load(source, self.encoding)).text
            for source, format_, _ in self.documents
            if format_.name == "markdown" and not source.is_stream
        )
        for source, format_, destination in self.documents:
            document = read_for(destination, source, format_, self.encoding)
            if document.keep_anchors:
                document.keep_anchors(links)
            directed = translator.direction_for(document, *languages)
            with open_output(destination) as file:
                options = settings(*directed.directions)
                data, lines = directed.for_documents(**options).translate(document)
                file.buffer.write(data)
                file.flush()
            if format_.is_catalogue and not document.holds_work:
                record_as_draft(destination)
            counts = _closing_count(lines) + _skipped_count(document.skipped)
            log.info(f"{destination or 'Standard output'}: {counts}")


def _advice(
    format_: Format, destination: Path | None, files: Sequence[File], line_option: str | None
) -> str | None:
    """What has to change before these inputs can be translated as a document, if anything."""
    if line_option:
        return f"leave out {line_option}"
    if len(files) > 1:
        return "give one file, or use --output-dir"
    if format_.name == "docx" and destination is None and sys.stdout.isatty():
        return "name the file to write with -o"
    return None


def _closing_count(lines: list["Line"]) -> str:
    if not lines:
        return "there was nothing to translate."
    doubtful = [line for line in lines if line.warnings]
    noun = "segment" if len(lines) == 1 else "segments"
    count = f"{len(lines):,} {noun} translated, {len(doubtful):,} to check"
    if not doubtful:
        return f"{count}."
    warnings = Counter(word for line in doubtful for word in line.warnings)
    reasons = ", ".join(f"{word}: {number:,}" for word, number in warnings.most_common())
    return f"{count} ({reasons}): {_examples([line.text for line in doubtful])}."


def _skipped_count(texts: list[str]) -> str:
    if not texts:
        return ""
    noun = "text" if len(texts) == 1 else "texts"
    return f" Skipped {len(texts):,} {noun} that may not be prose: {_examples(texts)}."


def _examples(texts: list[str]) -> str:
    examples = ", ".join(excerpt(" ".join(text.split())) for text in texts[:MAX_EXAMPLES])
    return f"{examples} and more" if len(texts) > MAX_EXAMPLES else examples
