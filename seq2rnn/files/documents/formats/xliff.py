"""XLIFF 1.2 and 2. A unit with no target gets one, which is marked as needing review."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.documents import message
from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.formats.xml import Element
from seq2rnn.files.documents.units import (
    Code,
    Content,
    Document,
    Inline,
    Kind,
    Languages,
    Unit,
    render,
    spell,
)
from seq2rnn.files.encodings import XML_DECLARATION
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.text.placeholders import has_unnumbered
from seq2rnn.text.segment import Edit, edited

_STRUCTURE = ("file", "body", "group", "trans-unit", "unit", "segment", "ignorable")
_OPENING, _CLOSING = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")
_INDENTED_LINE = re.compile(r"((?<![ \t])[ \t]*+\n[ \t]++)")


class _Version(NamedTuple):
    languages: tuple[str, str]
    """The attributes that declare them."""
    target_state: dict[str, str]
    segment_state: dict[str, str]


_VERSION_1 = _Version(
    ("source-language", "target-language"),
    {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"},
    {},
)
# In version 2 the state after `translated` is `reviewed`, and any finer one has a tool's prefix.
_VERSION_2 = _Version(
    ("srcLang", "trgLang"), {}, {"state": "translated", "subState": "seq2rnn:needs-review"}
)


class _Job(NamedTuple):
    segment: Element
    source: Element
    unit: Unit


def read(source: LoadedFile) -> Document:
    file = Text(source, XML_DECLARATION)
    root = xml.parse(file)
    if root.name != "xliff":
        raise UserError(f"{source.name} is not XLIFF: its root is <{root.name}>. Export it again.")
    is_second = root.attributes.get("version", "").startswith("2") or ":2." in root.namespace
    version = _VERSION_2 if is_second else _VERSION_1
    scopes = [root] if is_second else list(root.elements("file"))
    jobs = {scope: list(_jobs(file, scope, True, False, set())) for scope in scopes}

    def write(languages: Languages) -> bytes:
        edits = [edit for found in jobs.values() for job in found for edit in _fill(job, version)]
        for scope in (x for x in scopes if jobs[x] and not x.attributes.get(version.languages[1])):
            edits.append(_set(scope, {version.languages[1]: languages.target}))
        return file.encode(edited(file.text, edits))

    declared = [Languages(*(x.attributes.get(y, "") for y in version.languages)) for x in scopes]
    units = [job.unit for found in jobs.values() for job in found]
    return Document(units, write, declared, has_translation(root))


def has_translation(element: Element) -> bool:
    """Whether a segment in this element has a target that stays."""
    if source := element.find("seg-source") or element.find("source"):
        return not _is_untranslated(element, source)
    return any(map(has_translation, element.elements(*_STRUCTURE)))


def _jobs(
    file: Text, element: Element, translates: bool, keeps_space: bool, markers: set[str]
) -> Iterator[_Job]:
    """Both `translate` and `xml:space` hold for all that is inside an element.

    Args:
        markers: the ids of the unit's open `<sm translate="no"/>`, which may span its segments.
    """
    translates = {"yes": True, "no": False}.get(element.attributes.get("translate", ""), translates)
    keeps_space = keeps_space or element.attributes.get("xml:space") == "preserve"
    if element.name not in ("trans-unit", "segment", "ignorable"):
        markers = set()
        for child in element.elements(*_STRUCTURE):
            yield from _jobs(file, child, translates, keeps_space, markers)
    elif not (source := element.find("seg-source") or element.find("source")):
        raise file.error(element.start, f"the <{element.name}> has no <source>. Export it again.")
    else:
        unit = _unit(source, keeps_space, markers)  # Any source may open or close a marker.
        is_text = translates and source.children and element.name != "ignorable"
        if is_text and _is_untranslated(element, source):
            yield _Job(element, source, unit)


def _is_untranslated(segment: Element, source: Element) -> bool:
    """Some tools write an empty target, or a copy of the source whose state says that it is one."""
    target = segment.find("target")
    if not target:
        return True
    state = target.attributes.get("state") or segment.attributes.get("state")
    if state in ("final", "signed-off", "reviewed") or segment.attributes.get("approved") == "yes":
        return False
    is_empty = not target.text.strip() and all(x.name == "mrk" for x in target.elements())
    return is_empty or (
        state in ("new", "needs-translation", "initial") and target.text == source.text
    )


def _unit(source: Element, keeps_space: bool, markers: set[str]) -> Unit:
    keeps_space = keeps_space or source.attributes.get("xml:space") == "preserve"
    whole = "" if markers or any(source.elements()) else source.text
    content = list(_content(source, keeps_space, markers))

    def is_sound(translation: Content) -> bool:
        old, new = ("".join(x for x in y if isinstance(x, str)) for y in (content, translation))
        return message.placeholders(old) == message.placeholders(new)

    raw = source.source[source.inner_start : source.inner_end]
    return Unit(content, [raw], partial(spell, escape=xml.escape), is_sound, whole)


def _content(element: Element, keeps_space: bool, markers: set[str]) -> Iterator[Inline]:
    children = iter(element.children)
    if markers:
        yield _protected_range(element.inner_start, children, element, markers)
    read_text = partial(_text, keeps_space=keeps_space)
    for child in children:
        if isinstance(child, str):
            yield from message.around_scripts(child, read_text, xml.escape)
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
            yield from _content(child, keeps_space, markers)
            yield Code("break" if is_segment else "close", [child.end_tag], child.name)
        else:
            yield _placeholder(child)


def _text(text: str, keeps_space: bool) -> Iterator[Inline]:
    for number, part in enumerate([text] if keeps_space else _INDENTED_LINE.split(text)):
        yield from [Code("wrap", [part])] if number % 2 else message.split(part, xml.escape)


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


def _fill(job: _Job, version: _Version) -> Iterator[Edit]:
    segment, source, unit = job
    name, target = f"{source.prefix}target", segment.find("target")
    space = {key: value for key, value in source.attributes.items() if key == "xml:space"}
    tag = re.sub("/>$", ">", target.start_tag) if target else f"<{name}>"
    text = f"{xml.with_attributes(tag, version.target_state | space)}{render([unit])}"
    if target:
        yield Edit(target.start, target.end, f"{text}</{target.prefix}target>")
    else:
        before = source.source[segment.inner_start : source.start]
        indent = before[len(before.rstrip()) :]
        yield Edit(source.end, source.end, f"{indent}{text}</{name}>")
    yield _set(segment, version.segment_state)


def _set(element: Element, values: dict[str, str]) -> Edit:
    return Edit(element.start, element.inner_start, xml.with_attributes(element.start_tag, values))
