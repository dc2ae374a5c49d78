"""Recognises a file that is not plain text, such as a zip or a PDF."""

import re

_SIGNATURES = {
    "GZ": rb"\x1f\x8b",
    "BZ2": rb"BZh[1-9](1AY&SY|\x17rE8P)",
    "XZ": rb"\xfd7zXZ",
    "ZIP": rb"PK(\x03\x04|\x05\x06)",
    "MO": rb"\xde\x12\x04\x95|\x95\x04\x12\xde",
    "Office 97": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
}
"""The formats that are unpacked, and those that filetype does not know."""
_ENDINGS = "docm epub idml mobi numbers odp ods odt pages pdf ppt pptx rtf xls xlsm xlsx"


def is_container(ending: str) -> bool:
    """Whether the ending is that of an office's file, which has no lines of text."""
    return ending.removeprefix(".") in _ENDINGS.split()


def signature(head: bytes) -> str | None:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head)), None)


def container_kind(ending: str, head: bytes) -> str | None:
    """The name of the format that a file's first bytes show, such as PDF."""
    kind = signature(head)
    # Text may start as an image does, with BM or GIF. But only the image has zero bytes.
    if b"\0" in head or head.startswith((b"%PDF-", b"{\\rtf")):
        import filetype

        kind = (filetype.guess_extension(head) or "").upper() or kind
    if ending and kind in ("ZIP", "Office 97"):  # Only the ending tells their many formats apart.
        return ending.removeprefix(".").upper()
    return kind
