"""Finds the entries of a compiled gettext catalogue, in the form that those of a PO file have.

The module `gettext` drops `msgid_plural`, and polib takes a file that is cut off for a whole one.
"""

import struct
from collections.abc import Iterator

from seq2rnn.errors import UserError
from seq2rnn.files.encodings import choose_encoding
from seq2rnn.files.loaded import LoadedFile
from seq2rnn.files.syntax.po import Entry

ENDINGS = (".mo", ".gmo")

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_DECLARATION = r"Content-Type:[^\n]{0,80}charset=(?!CHARSET)([\w.-]+)"
_MAX_SHARING = 4
"""Entries may share their bytes, so all strings may be this many times as long as the file."""


def entries(file: LoadedFile) -> Iterator[Entry]:
    try:
        messages = _messages(file.data)
    except (ValueError, struct.error) as error:
        raise UserError(
            f"{file.name} is cut off or damaged, or is no compiled gettext catalogue. Copy it "
            "again, or give the PO file that it was made from."
        ) from error
    header = next((translation for original, translation in messages if not original), b"")
    encoding = choose_encoding(file.name, file.encoding, header, _DECLARATION)
    for number, message in enumerate(messages, 1):
        try:  # A translator's name in the header is often in another encoding, and is not needed.
            errors = "strict" if message[0] else "replace"
            original, translation = (encoding.codec_info.decode(x, errors)[0] for x in message)
        except UnicodeError:
            raise UserError(
                f"{file.name}, entry {number}: this is not {encoding.name} text. If the file is "
                "not damaged, name its encoding with the `encoding` setting in a config."
            ) from None
        yield _entry(original, translation)


def _messages(data: bytes) -> list[tuple[bytes, bytes]]:
    """The file has a table of originals and one of translations, with each one's size and place."""
    if not (order := _BYTE_ORDERS.get(data[:4])):
        raise ValueError("the signature is wrong")
    revision, count, *tables = struct.unpack_from(f"{order}4I", data, 4)
    if revision >> 16 > 1 or max(tables) + 8 * count > len(data):
        raise ValueError("the header is wrong")
    strings, room = [], _MAX_SHARING * len(data)
    for table in tables:
        for size, start in struct.iter_unpack(f"{order}2I", data[table : table + 8 * count]):
            room -= size
            if room < 0 or data[start + size : start + size + 1] != b"\0":
                raise ValueError("a string does not end where it should")
            strings.append(data[start : start + size])
    return list(zip(strings[:count], strings[count:], strict=True))


def _entry(original: str, translation: str) -> Entry:
    """A context ends with U+0004, and null characters stand between plural forms."""
    msgid, has_plural, msgid_plural = original.rpartition("\x04")[2].partition("\0")
    if not has_plural:
        return Entry(strings={"msgid": msgid, "msgstr": translation})
    forms = {f"msgstr[{number}]": form for number, form in enumerate(translation.split("\0"))}
    return Entry(strings={"msgid": msgid, "msgid_plural": msgid_plural, **forms})
