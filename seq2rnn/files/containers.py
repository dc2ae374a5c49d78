"""Recognises a file that is not plain text in any encoding, such as a PDF or a workbook."""

_OFFICE_97 = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_GETTEXT = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")


def container_kind(ending: str, head: bytes) -> str | None:
    """The name of the format that a file's first bytes show, such as PDF."""
    named = ending.removeprefix(".").upper()
    if head.startswith(_GETTEXT):
        return "MO"
    # Text may start as an image does, with BM or GIF. But only the image has zero bytes.
    if b"\0" not in head and not head.startswith((b"%PDF-", b"{\\rtf")):
        return None
    import filetype

    kind = filetype.guess_extension(head)
    if kind == "zip":  # Many formats are zips that only their ending tells apart.
        return named or "ZIP"
    if kind is None and head.startswith(_OFFICE_97):
        return named or "Office 97"
    return kind and kind.upper()
