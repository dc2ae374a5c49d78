"""Adds to a translated JSON file the keys that it lacks. Its own values stay as they are."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.documents.formats.json import read, read_text
from seq2rnn.files.documents.units import Document, Languages
from seq2rnn.files.loaded import LINE_END, LoadedFile, Text
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Edit, edited

_DECODER = json.JSONDecoder(parse_int=float)
_BETWEEN = re.compile(r"\s*[,:]?\s*")


class _Value(NamedTuple):
    file: Text
    start: int
    end: int
    lead: str = ""
    """What stands before it in its object or list, after the comma: spaces and any key."""

    @property
    def raw(self) -> str:
        return self.file.text[self.start : self.end]

    def members(self) -> "dict[str | int, _Value]":
        """The values in an object by their keys, or those in a list by their numbers."""
        text, position = self.file.text, self.start + 1
        found: dict[str | int, _Value] = {}
        while text[(start := _skip(text, position))] not in "]}":
            lead_start = text.find(",", position, start) + 1 or position
            key: str | int = len(found)
            if text[self.start] == "{":
                key, position = _DECODER.raw_decode(text, start)
                start = _skip(text, position)
            _, position = _DECODER.raw_decode(text, start)
            found[key] = _Value(self.file, start, position, text[lead_start:start])
        return found


def update(old: LoadedFile, source: LoadedFile) -> Document:
    file, original = Text(old), Text(source)
    if _DECODER.decode(file.text) in (_DECODER.decode(original.text), {}, []):
        return read(source)  # A copy of the source has no translations yet.
    old_root, new_root = _root(file), _root(original)
    edits = list(_additions(old_root, new_root, ""))
    # A few texts that equal their source are meant, as "OK" is. If most do, the file is a copy.
    skipped = {f'"{raw}"' for raw in read(source).skipped}
    twins = [(x, twin) for x, twin in _texts_in_both(old_root, new_root) if twin.raw not in skipped]
    copies = [Edit(x.start, x.end, x.raw) for x, twin in twins if x.raw == twin.raw != '""']
    if len(copies) > len(twins) / 2:
        edits += copies
    edits.sort(key=lambda edit: edit.start)
    edits = [edit._replace(text=LINE_END.sub(file.line_end, edit.text)) for edit in edits]
    added, shift = [], 0
    for start, end, text, _ in edits:
        added.append(range(start + shift, start + shift + len(text)))
        shift += len(text) - (end - start)
    merged = Text(old._replace(data=file.encode(edited(file.text, edits))))
    updated = read_text(merged, added)
    declared = [Languages(target=languages.source) for languages in updated.declared]
    return updated._replace(declared=declared, holds_work=True)


def _additions(old: _Value, new: _Value, place: str) -> Iterator[Edit]:
    if old.raw in ('""', "null") or re.fullmatch(r"\{\s*\}|\[\s*\]", old.raw):
        yield Edit(old.start, old.end, new.raw)
        return
    if new.raw[0] not in "{[":  # A language may have several plural forms for one message.
        return
    if old.raw[0] != new.raw[0]:
        raise _conflict(old, new, place)
    present, wanted = old.members(), new.members()
    # The items of a list have no keys, so a new one cannot be told from those that it has moved.
    if wanted and new.raw[0] == "[" and len(present) != len(wanted):
        raise _conflict(old, new, place)
    if not place and present.keys().isdisjoint(wanted):
        raise _conflict(old, new, place)
    end = max(value.end for value in present.values())
    for key, value in wanted.items():
        if str(key).startswith("@"):  # These are notes on the source.
            continue
        if key in present:
            yield from _additions(present[key], value, f"{place}/{key}")
        else:
            yield Edit(end, end, f",{value.lead}{value.raw}")


def _texts_in_both(old: _Value, new: _Value) -> Iterator[tuple[_Value, _Value]]:
    if old.raw[0] == new.raw[0] == '"':
        yield old, new
    elif old.raw[0] == new.raw[0] and old.raw[0] in "{[":
        wanted = new.members()
        for key, value in old.members().items():
            if key in wanted and not str(key).startswith("@"):
                yield from _texts_in_both(value, wanted[key])


def _root(file: Text) -> _Value:
    return _Value(file, _skip(file.text, 0), len(file.text.rstrip()))


def _skip(text: str, position: int) -> int:
    match = _BETWEEN.match(text, position)
    assert match, "the pattern matches the empty text too"
    return match.end()


def _conflict(old: _Value, new: _Value, place: str) -> UserError:
    where = f" at {excerpt(place)}" if place else ""
    return UserError(
        f"{old.file.source.name} cannot be updated without loss, because its keys or items{where} "
        f"do not match those of {new.file.source.name}. Give another name, or delete it first."
    )
