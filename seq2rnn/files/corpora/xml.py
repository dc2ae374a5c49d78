"""Streams the entries of an XML file. Nothing that the file points to is opened."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.encodings import XML_DECLARATION, decode
from seq2rnn.files.opening import File
from seq2rnn.files.syntax.entities import entity_error, refuse_entities

MAX_ENTRY_BYTES = 4_000_000

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


class XmlFormat(NamedTuple):
    name: str
    roots: tuple[str, ...]
    entries: tuple[str, ...]
    """The elements to read one at a time."""


def read_entries(file: File, encoding: str | None, format_: XmlFormat) -> Iterator[Any]:
    """Each element is freed when the next one is asked for."""
    from lxml import etree

    try:
        for entry in _parse(file, encoding, format_):
            yield entry
            entry.clear()
            while entry.getprevious() is not None:
                del entry.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise _damaged(file.name, error.lineno or 1, error.msg) from None


def language_of(element: Any) -> str:
    return element.get(_XML_LANG) or element.get("lang", "")


def root_of(file: File, encoding: str | None) -> str:
    """The name of the outermost element, or the empty string if the file's start shows none."""
    start = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", next(decode(file, encoding, XML_DECLARATION)))
    return match[1] if (match := re.search(r"<(?:[\w.-]+:)?+([\w.-]+)", start)) else ""


def text_of(name: str, element: Any, spell: Callable[[Any], str | None] = lambda _: None) -> str:
    """All the text in an element of the file `name`.

    Args:
        spell: gives the text that stands for an inline code, and None for any other element.
    """
    if not isinstance(element.tag, str):
        raise entity_error(f"{name}, line {element.sourceline}", element.name)
    if (code := spell(element)) is not None:
        return code
    inner = "".join(text_of(name, child, spell) + (child.tail or "") for child in element)
    return (element.text or "") + inner


def _parse(file: File, encoding: str | None, format_: XmlFormat) -> Iterator[Any]:
    parser, unfinished = _parser(format_), 0
    for index, text in enumerate(decode(file, encoding, XML_DECLARATION)):
        chunk = text.encode(errors="replace")
        if index == 0:
            chunk = chunk.lstrip()
            refuse_entities(file.name, chunk.decode())
        parser.feed(chunk)
        if faults := parser.feed_error_log.filter_from_fatals():  # `&nbsp;` raises nothing.
            raise _damaged(file.name, faults[0].line, faults[0].message)
        entries = [entry for _, entry in parser.read_events()]
        unfinished = 0 if entries else unfinished + len(chunk)
        if unfinished > MAX_ENTRY_BYTES:
            raise UserError(
                f"{file.name}: no <{format_.entries[0]}> ends within the limit of "
                f"{MAX_ENTRY_BYTES // 10**6} MB. Check that it is {format_.name}."
            )
        yield from entries
    if (root := tag_of(parser.close())) not in format_.roots:
        raise UserError(
            f"{file.name} is not {format_.name}: its root is <{root}>. Export it as {format_.name}."
        )
    yield from (entry for _, entry in parser.read_events())


def _parser(format_: XmlFormat) -> Any:
    from lxml import etree

    return etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in format_.entries],
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )


def _damaged(name: str, line: int, reason: str) -> UserError:
    reason = reason.replace("\n", "")
    return UserError(
        f"{name}, line {line}: the XML is damaged or cut off ({reason}). "
        "Mend it there, or export it again."
    )


def tag_of(element: Any) -> str:
    return element.tag.rpartition("}")[2]
