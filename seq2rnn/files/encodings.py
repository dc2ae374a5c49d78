"""Decodes bytes to text.

The encoding comes from a byte-order mark, from the user or from the file's own declaration, and is
otherwise UTF-8. No other encoding is ever tried.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from seq2rnn.errors import UserError
from seq2rnn.files.containers import container_kind
from seq2rnn.files.opening import File
from seq2rnn.messages import log

_BYTE_ORDER_MARKS = {  # UTF-32's mark comes before UTF-16's, which it starts with.
    "\ufeff".encode(name): name
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}
# As in web browsers, Latin-1 has cp1252's quotes and dashes in place of its control codes.
_CP1252_CHARACTERS = {n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(0x80, 0xA0)}
# What Windows programs mean by these names. Python does not know them, or gives them fewer letters.
_WINDOWS_NAMES = {
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "shift_jis": "cp932",
    "gb2312": "gbk",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
}
_HOW_TO_SET = "the `encoding` setting in a config, or with --encoding on the command line"


def decode(file: File, encoding: str | None, declaration: bytes | None = None) -> Iterator[str]:
    """Yields the text chunk by chunk.

    A byte-order mark takes priority over `encoding`, which takes priority over the encoding that
    the file declares. The first group of the pattern `declaration` finds that one.
    """
    chunks = file.chunks()
    head = next(chunks, b"")
    while head and any(mark.startswith(head) for mark in _BYTE_ORDER_MARKS):
        if not (more := next(chunks, b"")):  # A pipe may deliver a mark in pieces.
            break
        head += more
    if kind := container_kind(file.suffix, head):
        raise UserError(
            f"{file.name} is in the format {kind}, which cannot be read as text. If it is an "
            "archive, unpack it. Otherwise save it as plain text, or export XLIFF."
        )
    mark = next(filter(head.startswith, _BYTE_ORDER_MARKS), b"")
    encoding = _BYTE_ORDER_MARKS.get(mark) or encoding or _declared(head, declaration) or "utf-8"
    return _decode(file.name, chain([head.removeprefix(mark)], chunks), encoding)


def _declared(head: bytes, declaration: bytes | None) -> str | None:
    """The encoding that the file declares.

    A declaration of UTF-16 or UTF-32 is ignored. It must be wrong, since it was readable as ASCII.
    """
    match = re.search(declaration, head) if declaration else None
    name = match[1].decode() if match else "utf"
    return None if name.lower().startswith("utf") else _WINDOWS_NAMES.get(name.lower(), name)


def _decode(name: str, chunks: Iterator[bytes], encoding: str, line: int = 1) -> Iterator[str]:
    """Under a legacy encoding, a file whose first non-ASCII text is UTF-8 is read as UTF-8."""
    codec = _look_up(name, encoding)
    decoder, may_be_utf8 = codec.incrementaldecoder(), not codec.name.startswith("utf")
    try:
        for chunk in chunks:
            if may_be_utf8 and not chunk.isascii():
                may_be_utf8 = False
                if not chunk[-1:].isascii():  # The chunk may end in the middle of a character.
                    chunk += next(chunks, b"")
                if _is_mostly_utf8(chunk):
                    log.warn(f"{name} is UTF-8, not {encoding}, and is read as such.")
                    yield from _decode(name, chain([chunk], chunks), "utf-8", line)
                    return
            text = decoder.decode(chunk)
            # Real corpora have a stray zero byte at times, but neither many nor a run of them.
            if text.count("\0") > 1 + len(text) // 100 or "\0" * 8 in text:
                raise UnicodeError("it is full of zero bytes")
            yield text.translate(_CP1252_CHARACTERS) if codec.name == "iso8859-1" else text
            line += _count_lines(text)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += _count_lines(error.object[: error.start].decode(encoding, "replace"))
        reason = f"the byte 0x{error.object[error.start]:02x} does not fit"
        raise _not_text(f"{name}, line {line}", encoding, reason) from None
    except UnicodeError as error:
        raise _not_text(name, encoding, str(error)) from None


def _count_lines(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _is_mostly_utf8(chunk: bytes) -> bool:
    """Whether valid multi-byte sequences far outnumber invalid bytes, which is rare by chance."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(chunk)
    invalid = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    return valid > 2 * invalid


def _look_up(name: str, encoding: str) -> codecs.CodecInfo:
    try:
        "text".encode(encoding)  # Unlike a look-up, this also refuses codecs such as base64.
    except (LookupError, ValueError):
        raise UserError(
            f"{name}: {encoding!r} is not a known encoding. Choose one such as utf-8, cp1252, "
            f"latin-1, gbk, cp932, cp949 or cp874 with {_HOW_TO_SET}."
        ) from None
    return codecs.lookup(encoding)


def _not_text(place: str, encoding: str, reason: str) -> UserError:
    return UserError(
        f"{place}: this is not {encoding} text ({reason}). If all of it is in another encoding, "
        f"such as cp1252, gbk or utf-16-le, name that with {_HOW_TO_SET}. If it mixes encodings, "
        "save all of it as UTF-8. If it is an archive or a document, unpack it or save it as text."
    )
