"""Turns bytes into text as the WHATWG Encoding standard does. Nothing is guessed.

The encoding is the one of the byte-order mark, or else the one that the user names, or else the one
that the file declares, or else UTF-8.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

import webencodings

from seq2rnn.errors import UserError
from seq2rnn.files.containers import container_kind
from seq2rnn.files.opening import File

XML_DECLARATION = r"""\A\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)"""

_HOW_TO_SET = "the `encoding` setting in a config, or with --encoding on the command line"


class EncodingError(UserError):
    """A file's bytes do not fit its encoding, or that encoding is not known."""


def decode(file: File, encoding: str | None, declaration: str | None = None) -> Iterator[str]:
    """Yields the text chunk by chunk.

    Args:
        declaration: a pattern whose first group finds the encoding that the file declares.
    """
    chunks = file.chunks()
    head = next(chunks, b"")
    if kind := container_kind(file.suffix, head):
        raise UserError(
            f"{file.name} is in the format {kind}, which cannot be read as text. If it is an "
            "archive, unpack it. Otherwise save it as plain text, or export XLIFF."
        )
    named = choose_encoding(file.name, encoding, head, declaration)
    decoder, line = webencodings.IncrementalDecoder(named, errors="strict"), 1
    try:
        for chunk in chain([head], chunks, [b""]):
            # The decoder waits for three bytes, which would leave a pipe's first line unanswered.
            is_short_line = not decoder.encoding and len(chunk) < 3 and chunk.endswith(b"\n")
            text = decoder.decode(chunk, final=is_short_line or not chunk)
            # Real corpora have a stray zero byte at times, but neither many nor a run of them.
            if text.count("\0") > 1 + len(text) // 100 or "\0" * 8 in text:
                raise UnicodeError("it is full of zero bytes")
            line += _count_lines(text)
            if text or not chunk:
                yield text
    except UnicodeError as error:
        raise _not_text(file.name, line, decoder.encoding or named, error) from None


def choose_encoding(
    name: str, encoding: str | None, head: bytes, declaration: str | None
) -> webencodings.Encoding:
    return _look_up(name, encoding or _declared(head, declaration))


def _declared(head: bytes, declaration: str | None) -> str:
    """As in HTML, a declared UTF-16 means UTF-8, since the declaration was readable as ASCII."""
    match = declaration and re.search(declaration.encode(), head)
    if not match or match[1].lower().startswith((b"utf", b"unicode", b"ucs")):
        return "utf-8"
    return match[1].decode()


def _look_up(name: str, label: str) -> webencodings.Encoding:
    """A label is the web's or Python's. One that both know has the web's wider meaning."""
    try:
        if encoding := _web_encoding(label):
            return encoding
        "text".encode(label)  # Unlike a look-up, this also refuses codecs such as base64.
    except (LookupError, ValueError):
        raise EncodingError(
            f"{name}: {label!r} is not a known encoding. Choose one such as utf-8, cp1252, "
            f"latin-1, gbk, cp932, cp949 or cp874 with {_HOW_TO_SET}."
        ) from None
    codec = codecs.lookup(label)
    return _web_encoding(codec.name) or webencodings.Encoding(codec.name, codec)


def _web_encoding(label: str) -> webencodings.Encoding | None:
    """Browsers refuse a few encodings, by giving them one that is called `replacement`."""
    encoding = webencodings.lookup(label)
    return encoding if encoding and encoding.name != "replacement" else None


def _count_lines(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _not_text(
    name: str, line: int, encoding: webencodings.Encoding, error: UnicodeError
) -> UserError:
    """`line` is the one on which the faulty chunk starts."""
    place, reason = name, str(error)
    if isinstance(error, UnicodeDecodeError):
        before, _ = encoding.codec_info.decode(error.object[: error.start], "replace")
        place = f"{name}, line {line + _count_lines(before)}"
        reason = f"the byte 0x{error.object[error.start]:02x} does not fit"
    return EncodingError(
        f"{place}: this is not {encoding.name} text ({reason}). Save it as UTF-8, or name its "
        f"encoding, such as cp1252, gbk or utf-16-le, with {_HOW_TO_SET}. If it is an archive or a "
        "document, unpack it or save it as text."
    )
