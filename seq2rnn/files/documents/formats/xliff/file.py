"""Finds what lacks a target, and gives it one that is marked as needing review."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.formats.xliff.content import source_unit
from seq2rnn.files.documents.formats.xliff.matches import as_alternative, as_candidates
from seq2rnn.files.documents.formats.xml import Element
from seq2rnn.files.documents.units import Document, Languages, Unit, render, skip
from seq2rnn.files.encodings import XML_DECLARATION
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.text.scripts import has_letters
from seq2rnn.text.segment import Edit, edited

_STRUCTURE = ("file", "body", "group", "trans-unit", "unit", "segment", "ignorable")
_TRADOS_DRAFT = {"conf": "Draft", "origin": "mt"}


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


class _Slot(NamedTuple):
    """A source and the place of its translation. In version 1.2, both may be a `<mrk>`."""

    segment: Element
    source: Element
    target: Element | None
    status: Element | None = None
    """Trados's record of a `<mrk>`."""

    @property
    def state(self) -> str:
        """Version 2 has a default, and version 1.2 has none."""
        segment, target = self.segment, self.segment.find("target")
        status = self.status.attributes if self.status else {}
        if segment.attributes.get("approved") == "yes" or status.get("locked") == "true":
            return "final"
        if segment.name == "segment":
            return segment.attributes.get("state", "initial")
        return status.get("conf") or (target.attributes.get("state", "") if target else "")

    @property
    def is_copy(self) -> bool:
        return bool(self.target and self.target.text == self.source.text)

    @property
    def is_untranslated(self) -> bool:
        """Some tools write an empty target, or a copy of the source whose state says it is one."""
        if not self.target:
            return True
        if self.state in ("final", "signed-off", "reviewed"):
            return False
        is_new = self.state in ("new", "needs-translation", "initial")
        return _is_empty(self.target) or (is_new and self.is_copy)


def read(source: LoadedFile) -> Document:
    file = Text(source, XML_DECLARATION)
    root = xml.parse(file)
    if root.name != "xliff":
        raise UserError(f"{source.name} is not XLIFF: its root is <{root.name}>. Export it again.")
    is_second = root.attributes.get("version", "").startswith("2") or ":2." in root.namespace
    version = _VERSION_2 if is_second else _VERSION_1
    scopes = [root] if is_second else list(root.elements("file"))
    found = {scope: list(_units(file, scope, True, False, set())) for scope in scopes}
    # A target that equals its source may be meant, as "OK" is. If most do, the file is a copy.
    filled = [x for slots in found.values() for x, _ in slots if not x.is_untranslated]
    copies = dict.fromkeys(x for x in filled if x.is_copy and not x.state)
    is_copy = len(copies) > len(filled) / 2
    jobs = {
        scope: [(x, unit) for x, unit in slots if x.is_untranslated or (is_copy and x in copies)]
        for scope, slots in found.items()
    }
    skipped = [skip(x.source.text) for x in copies if has_letters(x.source.text) and not is_copy]

    def write(languages: Languages) -> bytes:
        edits = list(_fill_all(root, [job for slots in jobs.values() for job in slots], version))
        for scope in (x for x in scopes if jobs[x] and not x.attributes.get(version.languages[1])):
            edits.append(_set(scope, {version.languages[1]: languages.target}))
        return file.encode(edited(file.text, dict.fromkeys(edits)))  # Slots may share a <target>.

    declared = [Languages(*(x.attributes.get(y, "") for y in version.languages)) for x in scopes]
    units = [unit for slots in jobs.values() for _, unit in slots]
    return Document([*units, *skipped], write, declared, has_translation(root))


def has_translation(element: Element) -> bool:
    """Whether a segment in this element has a target that may be someone's work."""
    if element.find("source"):
        return not all(slot.is_untranslated for slot in _slots(element))
    return any(map(has_translation, element.elements(*_STRUCTURE)))


def _units(
    file: Text, element: Element, translates: bool, keeps_space: bool, markers: set[str]
) -> Iterator[tuple[_Slot, Unit]]:
    """Both `translate` and `xml:space` hold for all that is inside an element."""
    translates = {"yes": True, "no": False}.get(element.attributes.get("translate", ""), translates)
    keeps_space = keeps_space or _keeps_space(element)
    if element.name not in ("trans-unit", "segment", "ignorable"):
        markers = set()
        for child in element.elements(*_STRUCTURE):
            yield from _units(file, child, translates, keeps_space, markers)
    elif not (source := element.find("source")):
        raise file.error(element.start, f"the <{element.name}> has no <source>. Export it again.")
    else:
        keeps_space = keeps_space or _keeps_space(element.find("seg-source") or source)
        for slot in _slots(element):
            unit = source_unit(slot.source, keeps_space, markers)  # It may open or close a marker.
            if translates and slot.source.children and element.name != "ignorable":
                yield slot, unit


def _keeps_space(element: Element) -> bool:
    return element.attributes.get("xml:space") == "preserve"


def _slots(segment: Element) -> list[_Slot]:
    """One for each `<mrk>` if the source and the target are cut alike, and otherwise only one."""
    source, target = segment.find("seg-source") or segment.find("source"), segment.find("target")
    assert source
    sources, targets = dict(_marked(source)), dict(_marked(target)) if target else {}
    if not sources or sources.keys() != targets.keys():
        return [_Slot(segment, source, target)]
    records = (child for child in segment.elements() if child.name == "seg-defs")
    statuses = {x.attributes.get("id"): x for record in records for x in record.elements()}
    return [_Slot(segment, sources[mid], targets[mid], statuses.get(mid)) for mid in sources]


def _marked(element: Element) -> Iterator[tuple[str, Element]]:
    """The segments that are marked inside a source or a target, with their ids."""
    for child in element.elements("mrk", "g"):
        if child.attributes.get("mtype") == "seg":
            yield child.attributes.get("mid", ""), child
        else:
            yield from _marked(child)


def _is_empty(target: Element) -> bool:
    return all(
        not x.strip() if isinstance(x, str) else x.name in ("mrk", "g", "pc") and _is_empty(x)
        for x in target.children
    )


def _fill_all(root: Element, jobs: list[tuple[_Slot, Unit]], version: _Version) -> Iterator[Edit]:
    new_ids: dict[Element, str] = {}
    if version is _VERSION_2:
        yield from as_candidates(root, {x.segment: y.match for x, y in jobs if y.match}, new_ids)
    for slot, unit in jobs:
        yield from _fill(slot, unit, version)
        new_id = {"id": new_ids[slot.segment]} if slot.segment in new_ids else {}
        yield _set(slot.segment, version.segment_state | new_id)
        if unit.match and version is _VERSION_1:
            yield as_alternative(slot.segment, slot.source, unit.match)


def _fill(slot: _Slot, unit: Unit, version: _Version) -> Iterator[Edit]:
    segment, source, target, status = slot
    space = {key: value for key, value in source.attributes.items() if key == "xml:space"}
    if not target:
        before = source.source[segment.inner_start : source.start]
        indent, name = before[len(before.rstrip()) :], f"{source.prefix}target"
        tag = xml.with_attributes(f"<{name}>", version.target_state | space)
        yield Edit(source.end, source.end, f"{indent}{tag}{render([unit])}</{name}>")
    else:
        tag = re.sub("/>$", ">", target.start_tag)
        if target.name == "target":
            tag = xml.with_attributes(tag, version.target_state | space)
        elif status:
            yield _set(status, _TRADOS_DRAFT)
        elif whole := segment.find("target"):
            yield _set(whole, version.target_state)
        end_tag = f"</{target.prefix}{target.name}>"
        yield Edit(target.start, target.end, f"{tag}{render([unit])}{end_tag}")


def _set(element: Element, values: dict[str, str]) -> Edit:
    return Edit(element.start, element.inner_start, xml.with_attributes(element.start_tag, values))
