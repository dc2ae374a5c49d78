"""Reads the text and the inline codes of a source."""

import re
from collections.abc import Iterator

from seq2rnn.files.documents import message
from seq2rnn.files.documents.dialects import Dialect, is_date_pattern
from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.formats.xml import Element
from seq2rnn.files.documents.units import Code, Content, Inline, Kind, Unit, skip, spell
from seq2rnn.text.placeholders import has_unnumbered

_OPENING, _CLOSING = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")
_IS_FIXED = re.compile(r"""<[^<>]*\scanReorder\s*=\s*["'](?:no|firstNo)""")


def source_unit(source: Element, keeps_space: bool, markers: set[str]) -> Unit:
    """`markers` are the ids of the open `<sm translate="no"/>`, which may span segments."""
    whole = "" if markers or any(source.elements()) else source.text
    raw = source.source[source.inner_start : source.inner_end]
    if is_date_pattern(whole):
        return skip(raw)
    dialect = Dialect.guess(source.text)
    content = list(_content(source, dialect, keeps_space, markers))

    def write(translation: Content) -> str:
        return spell(dialect.escaped(_in_allowed_order(translation, content)), xml.escape)

    def is_sound(translation: Content) -> bool:
        return message.placeholders(write(translation)) == message.placeholders(write(content))

    return Unit(content, [raw], write, is_sound, whole)


def _in_allowed_order(translation: Content, source: Content) -> Content:
    """If codes that must not be reordered have swapped, all codes get the source's order."""
    old, new = (
        [x for x in content if isinstance(x, Code) and x.kind != "wrap"]
        for content in (source, translation)
    )
    fixed = {code for code in old if _IS_FIXED.match(spell([code]))}
    if [x for x in old if x in fixed] == [x for x in new if x in fixed]:
        return translation
    replacements: dict[Inline, Inline] = dict(zip(new, old, strict=True))
    return [replacements.get(piece, piece) for piece in translation]


def _content(
    element: Element, dialect: Dialect, keeps_space: bool, markers: set[str]
) -> Iterator[Inline]:
    children = iter(element.children)
    if markers:
        yield _protected_range(element.inner_start, children, element, markers)
    for child in children:
        if isinstance(child, str):
            yield from message.read(child, dialect, xml.escape, is_indented=not keeps_space)
        elif child.name == "sm" and child.attributes.get("translate") == "no":
            markers.add(child.attributes.get("id", ""))
            yield _protected_range(child.start, children, element, markers)
        elif child.name in _OPENING + _CLOSING:
            names = (child.attributes.get(name) for name in ("rid", "startRef", "id"))
            kind: Kind = "open" if child.name in _OPENING else "close"
            yield Code(kind, [child.raw], f"#{next(filter(None, names), '')}")
        elif child.name in ("g", "pc", "mrk") and child.end_tag and not _is_protected(child):
            is_segment = child.attributes.get("mtype") == "seg"
            yield Code("break" if is_segment else "open", [child.start_tag], child.name)
            yield from _content(child, dialect, keeps_space, markers)
            yield Code("break" if is_segment else "close", [child.end_tag], child.name)
        elif child.name == "mrk" and not child.end_tag:  # Trados marks a bookmark's place so.
            yield Code("mark", [child.raw])
        else:
            yield _placeholder(child)


def _is_protected(element: Element) -> bool:
    values = element.attributes
    return values.get("translate") == "no" or values.get("mtype") == "protected"


def _protected_range(
    start: int, following: Iterator[Element | str], parent: Element, markers: set[str]
) -> Code:
    """Takes all up to the markers' end. If that is not in the parent, the range stays in place."""
    for child in (x for x in following if isinstance(x, Element)):
        _follow_markers(child, markers)
        if not markers:
            is_whole = parent.source.startswith(f"<{parent.prefix}sm", start)
            return Code("value" if is_whole else "break", [parent.source[start : child.end]])
    return Code("break", [parent.source[start : parent.inner_end]])


def _follow_markers(element: Element, markers: set[str]) -> None:
    if element.name == "sm" and _is_protected(element):
        markers.add(element.attributes.get("id", ""))
    elif element.name == "em":
        markers.discard(element.attributes.get("startRef", ""))
    for child in element.elements():
        _follow_markers(child, markers)


def _placeholder(element: Element) -> Code:
    """Angular writes a pair of tags as two placeholders, whose names say so."""
    values = element.attributes
    if tag := re.fullmatch(r"(START|CLOSE)_(\w+?)(?:_\d+)?", values.get("id", "")):
        return Code("open" if tag[1] == "START" else "close", [element.raw], tag[2])
    if element.name == "it" or values.get("ctype") == "lb" or values.get("subType") == "xlf:lb":
        return Code("break", [element.raw])
    is_movable = _is_protected(element) or "equiv-text" in values or "disp" in values
    keeps_order = not is_movable or has_unnumbered(element.raw)
    return Code("value", [element.raw], "x" if keeps_order else "")
