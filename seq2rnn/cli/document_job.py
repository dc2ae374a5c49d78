"""Which inputs of `translate` are documents, and their translation, one after another."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seq2rnn.cli.destinations import is_stream, open_output, plan_outputs
from seq2rnn.documents.registry import TEXT, Format, check_ending, find_format
from seq2rnn.errors import UserError
from seq2rnn.io.files import STANDARD_INPUT
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt

if TYPE_CHECKING:
    from seq2rnn.documents.translating import Line
    from seq2rnn.inference.translator import Translator

MAX_EXAMPLES = 3


class DocumentJob:
    """Documents and their destinations, checked before any model is loaded.

    Without `--format`, a file is a document only if its translation gets a file of its own. So
    whatever reads lines from standard output gets lines, whatever the input is called.

    Args:
        line_option: an option that was given, and that only lines of text can have.
    """

    def __init__(
        self,
        files: list[str] | None,
        output: Path | None,
        folder: Path | None,
        encoding: str | None,
        format_name: str | None,
        line_option: str | None,
    ) -> None:
        self.encoding = encoding
        self.documents: list[tuple[str, Format, Path | None]] = []
        self.others: list[str] = []
        """The inputs that are lines of text."""
        for destination, inputs in plan_outputs(files or [STANDARD_INPUT], output, folder).items():
            formats = {x: own for x in inputs if (own := find_format(x, format_name)) != TEXT}
            source, format_ = next(iter(formats.items()), ("", TEXT))
            advice = _advice(format_, destination, inputs, line_option, bool(format_name))
            if formats and not advice:
                if destination:
                    check_ending(destination, format_, source)
                self.documents.append((source, format_, destination))
                continue
            if formats and format_name:
                raise UserError(f"To translate a document in the format {format_.name}, {advice}.")
            if formats:
                log.warn(
                    f"{source} is read as lines of text. To translate it as a document, {advice}. "
                    "--format text reads lines without this warning."
                )
            self.others += inputs

    def run(
        self,
        translator: "Translator",
        languages: tuple[str | None, str | None],
        settings: Callable[[tuple[str, str]], dict[str, Any]],
    ) -> None:
        """`settings` gives the options of the search for a direction."""
        from seq2rnn.inference.files import direction_for, translate_document

        for source, format_, destination in self.documents:
            document = format_.read(source, self.encoding)
            own = direction_for(translator, document, source, *languages)
            with open_output(destination) as file:
                data, lines = translate_document(own, document, **settings(*own.directions))
                file.buffer.write(data)
                file.flush()
            log.info(f"{destination or 'Standard output'}: {_closing_count(lines)}")


def _advice(
    format_: Format,
    destination: Path | None,
    inputs: Sequence[str],
    line_option: str | None,
    is_named: bool,
) -> str | None:
    """What has to change before these inputs can be translated as a document, if anything."""
    if line_option:
        return f"leave out {line_option}"
    if len(inputs) > 1:
        return "give one file, or use --output-dir"
    if format_.name == "docx" and destination is None and (sys.stdout.isatty() or not is_named):
        return "name the file to write with -o"
    if not is_named and (destination is None or is_stream(destination)):
        return f"name the file to write with -o, or give --format {format_.name}"
    return None


def _closing_count(lines: list["Line"]) -> str:
    if not lines:
        return "there was nothing to translate."
    doubtful = [line for line in lines if line.warnings]
    count = f"{len(lines):,} segment{'s' * (len(lines) > 1)} translated, {len(doubtful):,} to check"
    if not doubtful:
        return f"{count}."
    warnings = Counter(word for line in doubtful for word in line.warnings)
    reasons = ", ".join(f"{word}: {number:,}" for word, number in warnings.most_common())
    examples = ", ".join(excerpt(line.plain) for line in doubtful[:MAX_EXAMPLES])
    return f"{count} ({reasons}): {examples}{' and more' * (len(doubtful) > MAX_EXAMPLES)}."
