"""Finds tags and their attributes, and escapes text."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from seq2rnn.files.documents.formats.html import templates
from seq2rnn.files.documents.formats.html.templates import BRACES, TEMPLATE
from seq2rnn.files.documents.units import Content

RAW_TEXT = frozenset({"script", "style", "textarea", "xmp"})
SIGNS = "{}[]$%@:^=+~*_|<"
"""What a template or a dialect may read as syntax. One that a source escapes stays escaped."""

_FLAGS = re.VERBOSE | re.DOTALL
_CODE = rf"(?=[<{{])(?:{TEMPLATE}|{BRACES})"
QUOTED = "|".join(rf"{x}(?:[^{x}<{{]++|{TEMPLATE}|[<{{])*+{x}?" for x in "\"'")
_TOKEN = re.compile(
    rf"""(?=[<{{}}\[@$\\]) (?:
    <(?P<end>/?)(?P<name>[A-Za-z][^\s/<>{{]*+|(?=\{{\{{))
        (?: [^>=<{{]++ | {_CODE} | =\s*+(?:{QUOTED})? | [<{{] )*+ (?:>|\Z)
    | <!--(?:-?>|.*?(?:--!?>|\Z)) | <!\[CDATA\[.*?(?:\]\]>|\Z)
    | {templates.CODE_BLOCK} | (?P<unsure>{templates.UNSURE_BLOCK}) | {TEMPLATE} | <[!?][^>]*+>?
    | {templates.SHORTCODE} | {templates.CONTROL_FLOW} | {templates.FORMULA} )""",
    _FLAGS,
)
_ATTRIBUTE = re.compile(
    rf"""{_CODE} | (?P<name>[^\s/>=<{{]++)
    (?: \s*+=\s*+ (?P<value>{QUOTED}|(?:{_CODE}|[^\s>])*+) )?""",
    _FLAGS,
)
_TEMPLATE = re.compile(f"({TEMPLATE})", _FLAGS)


class Tag(NamedTuple):
    """A start tag."""

    name: str
    attributes: dict[str, re.Match[str]]
    """By their names in lower case. The group `value` includes any quotes."""
    start: int
    end: int
    closes_itself: bool

    @classmethod
    def from_token(cls, token: re.Match[str]) -> "Tag":
        attributes: dict[str, re.Match[str]] = {}
        position = token.end("name")
        for attribute in _ATTRIBUTE.finditer(token.string, position, token.end()):
            if attribute["name"]:
                attributes.setdefault(attribute["name"].lower(), attribute)
            position = attribute.end()
        # The slash of <a href=/dogs/> belongs to the address.
        closes_itself = token.string.endswith("/>", position, token.end())
        return cls(token["name"].lower(), attributes, *token.span(), closes_itself)

    def value(self, name: str) -> str:
        """In lower case, and empty if there is none."""
        attribute = self.attributes.get(name)
        return (attribute["value"] or "").strip("\"'").lower() if attribute else ""


def tokens(text: str) -> Iterator[re.Match[str]]:
    """The tags, comments and templates' syntax. A script and its like hold none."""
    position = 0
    while token := _TOKEN.search(text, position):
        yield token
        position, name = token.end(), (token["name"] or "").lower()
        if name in RAW_TEXT and not (token["end"] or token[0].endswith("/>")):
            end = re.compile(rf"</{name}[\s/>]|\Z", re.IGNORECASE).search(text, position)
            assert end
            position = end.start()


def read_with_templates(raw: str, read_text: Callable[[str], str]) -> Content:
    """The content of an attribute, whose only codes are templates' syntax."""
    parts = enumerate(_TEMPLATE.split(raw))
    return [templates.as_code(part) if number % 2 else read_text(part) for number, part in parts]


def find_escapes(raw: str) -> dict[str, str]:
    """Each of the `SIGNS` that a text writes as an entity, with that entity."""
    entities = {unescape(entity): entity for entity in re.findall(r"&#?\w++;", raw)}
    return {sign: entities[sign] for sign in entities.keys() & set(SIGNS)}


def escape(text: str, escapes: Mapping[str, str]) -> str:
    """Neither a browser nor a template's engine reads the result as anything but text."""
    text = html.escape(text, quote=False).replace("\xa0", "&#160;")
    text = "".join(escapes.get(character, character) for character in text) if escapes else text
    return re.sub(r"\{(?=[{%#])", "&#123;", text)


def escape_attribute(text: str, escapes: Mapping[str, str], quote: str = '"') -> str:
    return escape(text, escapes).replace(quote, "&#39;" if quote == "'" else "&quot;")


def unescape(text: str) -> str:
    """Python refuses to read a number of thousands of digits, which is no character anyway."""
    return html.unescape(re.sub(r"&#\d{100,};?", "\ufffd", text))
