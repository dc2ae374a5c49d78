"""Adds to an XLIFF file what it lacks of a newer one. Its translated units stay as they are."""

from collections.abc import Iterator

from seq2rnn.errors import UserError
from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.formats.xliff.file import has_translation, read
from seq2rnn.files.documents.formats.xml import Element
from seq2rnn.files.documents.units import Document
from seq2rnn.files.encodings import XML_DECLARATION
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Edit, edited

_INHERITED = {"translate": ("yes", "no"), "xml:space": ("default", "preserve")}


def update(old: LoadedFile, source: LoadedFile) -> Document:
    file = Text(old, XML_DECLARATION)
    old_root, new_root = xml.parse(file), xml.parse(Text(source, XML_DECLARATION))
    if _kind(old_root) != _kind(new_root):
        raise _conflict(old, f"it is another kind of XLIFF than {source.name}")
    old_files, new_files = list(old_root.elements("file")), list(new_root.elements("file"))
    by_name = {_name(x): x for x in old_files}
    if len(old_files) == len(new_files) == 1:  # A tool may have renamed the only file.
        by_name = {_name(new_files[0]): old_files[0]}
    elif len(by_name) < len(old_files):
        raise _conflict(old, "two of its <file> elements have the same name")

    edits: list[Edit] = []
    for new_file in new_files:
        if old_file := by_name.get(_name(new_file)):
            edits += _update_file(old, old_file, new_file)
        else:
            edits.append(_append(old_root, new_file, new_file.raw))
    return read(old._replace(data=file.encode(edited(file.text, edits))))


def _update_file(old: LoadedFile, old_file: Element, new_file: Element) -> Iterator[Edit]:
    present = {_name(unit): unit for unit, _ in _units(old_file, {})}
    seen = set()
    for unit, inherited in _units(new_file, {}):
        if (name := _name(unit)) in seen:
            raise _conflict(old, f"two units have the id {excerpt(name)}")
        seen.add(name)
        text = xml.with_attributes(unit.start_tag, inherited) + unit.raw[len(unit.start_tag) :]
        if not (twin := present.get(name)):
            yield _append(old_file.find("body") or old_file, unit, text)
        elif not has_translation(twin):
            if has_translation(unit) or _words(twin) != _words(unit):
                if _notes(twin) - _notes(unit):
                    raise _conflict(old, f"its unit {excerpt(name)} has a note on another text")
                yield Edit(twin.start, twin.end, text)
        elif _words(twin) != _words(unit):
            raise _conflict(old, f"its unit {excerpt(name)} is the translation of another text")


def _units(parent: Element, inherited: dict[str, str]) -> Iterator[tuple[Element, dict[str, str]]]:
    """Each unit, with the attributes that hold for it because its groups have them."""
    for child in parent.elements("body", "group", "trans-unit", "bin-unit", "unit"):
        stated = {key: x for key, x in child.attributes.items() if x in _INHERITED.get(key, ())}
        if child.name in ("body", "group"):
            yield from _units(child, inherited | stated)
        else:
            yield child, inherited | stated


def _kind(root: Element) -> tuple[str, str, str]:
    return root.namespace, root.prefix, root.attributes.get("version", "")[:1]


def _name(element: Element) -> str:
    return element.attributes.get("id") or element.attributes.get("original", "")


def _words(unit: Element) -> str:
    """A unit's source, however it is spaced and cut into segments."""
    segments = [unit, *unit.elements("segment", "ignorable")]
    text = "".join(source.text for segment in segments for source in segment.elements("source"))
    return "".join(text.split())


def _notes(unit: Element) -> set[str]:
    """XLIFF 2 has them inside <notes>."""
    parents = [unit, *unit.elements("notes")]
    return {note.text for parent in parents for note in parent.elements("note")}


def _append(parent: Element, element: Element, text: str) -> Edit:
    """Puts an element's text at the end of another parent, indented as it was."""
    if not parent.end_tag:
        raise UserError(f"The output has an empty <{parent.name}/>. Give another name.")
    start = element.start
    while element.source[start - 1].isspace():
        start -= 1
    last = next((x for x in reversed(parent.children) if isinstance(x, Element)), None)
    end = last.end if last else parent.inner_start
    return Edit(end, end, element.source[start : element.start] + text)


def _conflict(old: LoadedFile, reason: str) -> UserError:
    return UserError(
        f"{old.name} cannot be updated without loss, because {reason}. Give another name, with "
        f"{old.name} as the memory to reuse its translations."
    )
