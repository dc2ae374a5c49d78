"""TMX translation memories, one unit at a time. Nothing that the file points to is opened."""

from collections.abc import Iterator
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.formats.entities import entity_error, refuse_entities
from seq2rnn.formats.keyed import Record, keyed_pairs
from seq2rnn.formats.sides import Sides
from seq2rnn.io.decoding import decode
from seq2rnn.io.files import File
from seq2rnn.text.segment import Pair

MAX_UNIT_BYTES = 4_000_000

_DECLARATION = rb"""\A<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)"""
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the original document's markup, such as `<b>`. Others, like <hi>, hold text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    return keyed_pairs(file.name, _records(file, encoding), sides)


def _records(file: File, encoding: str | None) -> Iterator[Record]:
    from lxml import etree

    try:
        for unit in _units(file, encoding):
            yield unit.sourceline, _segments(file.name, unit)
            unit.clear()
            while unit.getprevious() is not None:
                del unit.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise _damaged(file.name, error.lineno or 1, error.msg) from None


def _damaged(name: str, line: int, reason: str) -> UserError:
    return UserError(
        f"{name}, line {line}: the XML is damaged or cut off ({reason}). "
        "Mend it there, or export it again."
    )


def _units(file: File, encoding: str | None) -> Iterator[Any]:
    parser = _parser()
    unfinished = 0
    for index, text in enumerate(decode(file, encoding, _DECLARATION)):
        chunk = text.encode(errors="replace")
        if index == 0:
            chunk = chunk.lstrip()
            refuse_entities(file.name, chunk.decode())
        parser.feed(chunk)
        if faults := parser.feed_error_log.filter_from_fatals():  # `&nbsp;` raises nothing.
            raise _damaged(file.name, faults[0].line, faults[0].message)
        units = [unit for _, unit in parser.read_events()]
        unfinished = 0 if units else unfinished + len(chunk)
        if unfinished > MAX_UNIT_BYTES:
            raise UserError(
                f"{file.name}: no <tu> unit ends within the limit of {MAX_UNIT_BYTES // 10**6} MB. "
                "Check that it is TMX, with a unit for each sentence."
            )
        yield from units
    if (root := _tag(parser.close())) != "tmx":
        raise UserError(f"{file.name} is not TMX: its root is <{root}>. Export it as TMX.")
    yield from (unit for _, unit in parser.read_events())


def _parser() -> Any:
    from lxml import etree

    return etree.XMLPullParser(
        tag="{*}tu",
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )


def _segments(name: str, unit: Any) -> dict[str, object]:
    """The unit's text by language tag. Of two variants with one tag, the first counts."""
    segments: dict[str, object] = {}
    for segment in unit.iterfind("{*}tuv/{*}seg"):
        variant = segment.getparent()
        language = variant.get(_XML_LANG) or variant.get("lang", "")
        segments.setdefault(language, _text(name, segment))
    return segments


def _text(name: str, element: Any) -> str:
    if not isinstance(element.tag, str):
        raise entity_error(f"{name}, line {element.sourceline}", element.name)
    if _tag(element) in _CODES:
        return ""
    inner = "".join(_text(name, child) + (child.tail or "") for child in element)
    return (element.text or "") + inner


def _tag(element: Any) -> str:
    return element.tag.rpartition("}")[2]
