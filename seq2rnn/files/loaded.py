"""A whole file's bytes and its text, and the way back from the text to bytes."""

import codecs
import io
import re
from contextlib import nullcontext
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.encodings import decode
from seq2rnn.files.opening import File

LINE_END = re.compile(r"\r\n?|\n")

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class LoadedFile(NamedTuple):
    name: str
    data: bytes
    encoding: str | None = None
    """The encoding that the user named, if any."""

    @classmethod
    def read(
        cls, file: File, encoding: str | None, max_megabytes: int, remedy: str = "Split it"
    ) -> "LoadedFile":
        data = io.BytesIO()
        for chunk in file.chunks():
            if data.tell() + len(chunk) > max_megabytes * 10**6:
                raise UserError(
                    f"{file.name} is over the limit of {max_megabytes} MB for a file of "
                    f"its format. {remedy}."
                )
            data.write(chunk)
        return cls(file.name, data.getvalue(), encoding)


class Text:
    """A file's text, with its line ends as they are.

    Args:
        declaration: a pattern whose first group finds the encoding that the file declares.
    """

    def __init__(self, source: LoadedFile, declaration: str | None = None) -> None:
        self.source, self.declaration = source, declaration
        file = File(source.name, lambda: nullcontext(io.BufferedReader(io.BytesIO(source.data))))
        self.text = "".join(decode(file, source.encoding, declaration))

    @property
    def line_end(self) -> str:
        return match[0] if (match := LINE_END.search(self.text)) else "\n"

    def encode(self, text: str, keeps_mark: bool = True) -> bytes:
        """A changed text is UTF-8 and declares so. It has a byte-order mark if the source has."""
        if text == self.text:
            return self.source.data
        declared = re.search(self.declaration, text, re.ASCII) if self.declaration else None
        if declared and declared[1].lower() != "utf-8":
            text = f"{text[: declared.start(1)]}UTF-8{text[declared.end(1) :]}"
        has_mark = keeps_mark and self.source.data.startswith(_MARKS)
        # Only JSON can hold half of a surrogate pair, and this is how it writes one.
        return text.encode("utf-8-sig" if has_mark else "utf-8", "backslashreplace")

    def error(self, offset: int, problem: str) -> UserError:
        line = len(LINE_END.findall(self.text, 0, offset)) + 1
        return UserError(f"{self.source.name}, line {line}: {problem}")


def check_tags(name: str, files: list[Text], most: int) -> None:
    """Refuses a file with too many tags, since each takes far more memory than its bytes do."""
    if sum(file.text.count("<") for file in files) > most:
        raise UserError(f"{name} is over the limit of {most:,} tags. Split it.")
