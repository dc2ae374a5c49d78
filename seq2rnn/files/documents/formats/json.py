"""JSON, as i18n libraries use it. Only strings are replaced, so the file keeps its layout."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator

from seq2rnn.files.documents.dialects import Dialect
from seq2rnn.files.documents.message import message_unit, placeholders
from seq2rnn.files.documents.units import (
    Document,
    Languages,
    Part,
    declaration,
    declare,
    render,
    skip,
    units_in,
)
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.text.scripts import has_letters

MAX_DEPTH = 100

_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+"?)(?P<key>\s*+:)?|[\[\]{}]', re.DOTALL)

_MESSAGE_KEYS = ({"message"}, {"defaultMessage"})
_NOTE_KEYS = {"description", "placeholders", "id", "meaning", "context", "file", "start", "end"}
_SETTING_KEY = re.compile(
    r"(?:.*[_-])?(?:id|key)|.*[a-z](?:Id|ID|Key)|align|class|className|code|colou?r|dir|direction"
    r"|format|icon|kind|lang|language|locale|method|mode|position|rel|role|size|slug|style|target"
    r"|theme|type|variant"
)
_CONSTANT = re.compile(r"true|false|null|ltr|rtl|[a-z]{2,3}(?:[_-](?:[A-Z]{2}|[A-Z][a-z]{3}))+")
"""Words of a program, and the tags of languages."""


def read(source: LoadedFile) -> Document:
    file = Text(source)
    _check(file)
    return read_text(file, [range(len(file.text))])


def read_text(file: Text, wanted: list[range]) -> Document:
    """Only the strings that start in one of the `wanted` ranges, which are in order, are units."""
    parts: list[Part] = []
    locales, language, position = [], "", 0
    has_notes = _has_notes(json.loads(file.text, parse_int=str))
    for token, keys in _values(file):
        text, raw = json.loads(token[0]), token[0][1:-1]
        # Flutter and MediaWiki keep notes for translators under keys that start with @.
        is_note = any(key.startswith("@") for key in keys)
        if keys == ["@@locale"]:
            language = text
            locales.append(unit := declaration(raw))
        elif is_note or not (has_letters(text) and _is_in(token.start(), wanted)):
            continue
        elif (has_notes and _NOTE_KEYS.intersection(keys[1:2])) or _is_setting(keys, text):
            unit = skip(raw)
        else:
            unit = message_unit(text, raw, Dialect.guess(text), _escape, placeholders)
        parts += [file.text[position : token.start() + 1], unit]
        position = token.end() - 1
    parts.append(file.text[position:])
    units = list(units_in(parts))

    def write(languages: Languages) -> bytes:
        declare(locales, languages.target.replace("-", "_"), units)
        return file.encode(render(parts))

    return Document(units, write, [Languages(language)])


def _escape(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _has_notes(root: object) -> bool:
    """Whether each entry is a message with notes on it, as in browsers' extensions and FormatJS."""
    entries = list(root.values()) if isinstance(root, dict) else root
    return isinstance(entries, list) and all(
        isinstance(entry, dict) and entry.keys() - _NOTE_KEYS in _MESSAGE_KEYS for entry in entries
    )


def _is_setting(keys: list[str], value: str) -> bool:
    """Whether a program may read the value. A label is capitalised, or repeats its key."""
    key = keys[-1] if keys else ""
    if _SETTING_KEY.fullmatch(key) and value.isascii() and " " not in value:
        return not (value.istitle() or value.lower() == key.lower())
    return bool(_CONSTANT.fullmatch(value))


def _is_in(offset: int, ranges: list[range]) -> bool:
    after = bisect_right(ranges, offset, key=lambda x: x.start)
    return after > 0 and offset in ranges[after - 1]


def _check(file: Text) -> None:
    depth = 0
    for token in _TOKEN.finditer(file.text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_DEPTH:
            raise file.error(token.start(), f"the nesting is over the limit of {MAX_DEPTH} levels.")
    try:
        json.loads(file.text, parse_int=str)
    except json.JSONDecodeError as error:
        raise file.error(
            error.pos,
            f"this is not JSON, or it is cut off ({error.msg.removesuffix(' at')}). Mend it "
            "there, or use --format text for lines of text.",
        ) from None


def _values(file: Text) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each string that is no key, and the keys that lead to it. In a list, the key is empty."""
    keys: list[str] = []
    for token in _TOKEN.finditer(file.text):
        if token["key"]:
            keys[-1] = token["string"][1:-1]
        elif token["string"]:
            yield token, keys
        elif token[0] in "[{":
            keys.append("")
        else:
            keys.pop()
