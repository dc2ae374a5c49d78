"""From bytes to text. The encoding is marked, set, declared or UTF-8. No other is ever tried."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from seq2rnn.errors import UserError
from seq2rnn.io.files import File
from seq2rnn.messages import console

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16's, which it starts with.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_TEXT = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF.{4}WEBP": "an image",
    rb"%PDF-\d": "a PDF document",
    rb"\xd0\xcf\x11\xe0": "an old Office document",
    rb"PK\x03\x04": "a zip archive or an Office document",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x1f\x8b|.{257}ustar[\x00 ]": "an archive to unpack",
    rb"PAR1\x15": "a Parquet table",
}
# Text that is called Latin-1 is often cp1252, with quotes and dashes in place of control codes.
_WINDOWS_SIGNS = {
    code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x80, 0xA0)
}
_HOW_TO_SET = "the `encoding` setting in a config, or with --encoding on the command line"


def decode(file: File, encoding: str | None, declaration: bytes | None = None) -> Iterator[str]:
    """Yields the text chunk by chunk.

    A byte-order mark outranks `encoding`, which outranks what the file says of itself in the
    first group of the pattern `declaration`. Neither is applied to text that is evidently UTF-8.
    """
    chunks = file.chunks()
    head = _read_head(chunks)
    _refuse_other_kinds(file.name, head)
    mark = next((mark for mark in _MARKS if head.startswith(mark)), b"")
    encoding = _MARKS.get(mark) or encoding or _declared(head, declaration) or "utf-8"
    for text in _decode(file.name, chain([head.removeprefix(mark)], chunks), encoding):
        if text.count("\0") > 1 + len(text) // 100:  # Real corpora have a stray one here and there.
            raise UserError(
                f"{file.name} is not text: it is full of zero bytes. If it is UTF-16 with no "
                f"byte-order mark, choose utf-16-le or utf-16-be with {_HOW_TO_SET}."
            )
        yield text


def _read_head(chunks: Iterator[bytes]) -> bytes:
    """The first chunk, and more if a pipe has delivered only a part of a byte-order mark."""
    head = b""
    for chunk in chunks:
        head += chunk
        if not any(mark.startswith(head) for mark in _MARKS):
            break
    return head


def _refuse_other_kinds(name: str, head: bytes) -> None:
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, head, re.DOTALL):
            raise UserError(f"{name} is not text: it is {kind}. Give a file of plain text.")


def _declared(head: bytes, declaration: bytes | None) -> str | None:
    """Ignores a claim of UTF-16 or UTF-32, which is false if it can be read as ASCII."""
    match = re.search(declaration, head) if declaration else None
    return match[1].decode() if match and not match[1].lower().startswith(b"utf") else None


def _decode(name: str, chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    decoder = _decoder(name, encoding)
    codec = codecs.lookup(encoding).name
    may_be_utf8 = not codec.startswith("utf")
    advice = f"Name the file's encoding, such as cp1252, latin-1 or gbk, with {_HOW_TO_SET}."
    line_feeds = returns = 0
    try:
        for chunk in chunks:
            if may_be_utf8 and not chunk.isascii():
                may_be_utf8 = False
                if not chunk[-1:].isascii():  # The only evidence may be half a character.
                    chunk += next(chunks, b"")
                if _is_mostly_utf8(chunk):
                    console.warn(f"{name} is UTF-8, not {encoding}, and is read as such.")
                    advice = f"The file mixes UTF-8 with {encoding}. Save all of it as UTF-8."
                    encoding = codec = "utf-8"
                    decoder = _decoder(name, encoding)
            text = decoder.decode(chunk)
            yield text.translate(_WINDOWS_SIGNS) if codec == "iso8859-1" else text
            line_feeds += text.count("\n")
            returns += text.count("\r")
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        line = 1 + (line_feeds + before.count("\n") or returns + before.count("\r"))
        raise UserError(
            f"{name}, line {line}: the byte 0x{error.object[error.start]:02x} is not {encoding} "
            f"text. {advice}"
        ) from None
    except UnicodeError as error:
        raise UserError(
            f"{name} is not {encoding} text ({error}). Name its encoding with {_HOW_TO_SET}."
        ) from None


def _is_mostly_utf8(chunk: bytes) -> bool:
    """Whether valid multi-byte sequences far outnumber stray bytes, which is seldom by chance."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(chunk)
    strays = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - strays
    return valid > 2 * strays


def _decoder(name: str, encoding: str) -> codecs.IncrementalDecoder:
    try:
        "text".encode(encoding)  # Unlike a look-up, this also refuses codecs such as base64.
    except (LookupError, ValueError):
        raise UserError(
            f"{name}: {encoding!r} is not a known encoding. Choose one such as utf-8, cp1252, "
            f"latin-1 or gbk with {_HOW_TO_SET}."
        ) from None
    return codecs.getincrementaldecoder(encoding)()
