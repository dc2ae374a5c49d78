"""Reads XML into elements that know their place in the text, so that all else can stay as it is.

lxml tells only an element's line, and writes quotes, entities and empty tags in its own way.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from sys import intern
from typing import NoReturn
from xml.parsers import expat

from seq2rnn.files.loaded import Text, check_tags
from seq2rnn.files.syntax.entities import entity_error

MAX_DEPTH = 100
MAX_TAGS = 1_000_000

_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_PREFIX = re.compile(r"<([^\s/>:]++:)?")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]++)\s*=\s*(?:"[^"]*"|'[^']*')""")


@dataclass(eq=False, slots=True)
class Element:
    source: str = field(repr=False)
    """The whole file's text."""
    namespace: str
    name: str
    attributes: dict[str, str]
    """By name. One in a namespace has its prefix too, as `xml:space` has."""
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0
    children: list["Element | str"] = field(default_factory=list)

    @property
    def raw(self) -> str:
        return self.source[self.start : self.end]

    @property
    def start_tag(self) -> str:
        return self.source[self.start : self.inner_start]

    @property
    def end_tag(self) -> str:
        return self.source[self.inner_end : self.end]

    @property
    def prefix(self) -> str:
        """With its colon, or else empty."""
        return _PREFIX.findall(self.start_tag)[0]

    @property
    def text(self) -> str:
        return "".join(x if isinstance(x, str) else x.text for x in self.children)

    def elements(self, *names: str) -> Iterator["Element"]:
        """The child elements: all, or those with these names in the element's own namespace."""
        for child in self.children:
            if isinstance(child, Element) and (
                not names or (child.name in names and child.namespace == self.namespace)
            ):
                yield child

    def find(self, name: str) -> "Element | None":
        return next(self.elements(name), None)


def parse(file: Text) -> Element:
    """The root. Entities are refused, and nothing that the file points to is opened."""
    check_tags(file.source.name, [file], MAX_TAGS)
    builder = _Builder(file)
    try:
        builder.parser.Parse(builder.data, True)
    except expat.ExpatError as error:
        raise file.error(
            builder.offset(),
            f"the XML is damaged or cut off ({expat.ErrorString(error.code)}). Mend it there, or "
            "export it again.",
        ) from None
    return next(builder.stack[0].elements())


def with_attributes(tag: str, values: dict[str, str]) -> str:
    """A start tag with these attributes set. Their values need no escaping."""
    rest = dict(values)

    def replace(old: re.Match[str]) -> str:
        return f' {old[1]}="{rest.pop(old[1])}"' if old[1] in rest else old[0]

    tag = _ATTRIBUTE.sub(replace, tag)
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    return tag[:end] + "".join(f' {name}="{value}"' for name, value in rest.items()) + tag[end:]


def escape(text: str) -> str:
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")
    )


class _Builder:
    def __init__(self, file: Text) -> None:
        self.file, self.text = file, file.text
        self.data = file.text.lstrip().encode()
        self.stack = [Element(file.text, "", "", {}, 0, 0)]
        self._bytes, self._characters = 0, len(file.text) - len(file.text.lstrip())
        self.parser = parser = expat.ParserCreate("utf-8", " ")
        parser.buffer_text = parser.namespace_prefixes = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self.stack[-1].children.append(text)
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse

    def offset(self) -> int:
        """Where the parser is, in characters. It counts in bytes, and only ever moves on."""
        passed = self.data[self._bytes : max(self.parser.CurrentByteIndex, 0)]
        self._bytes += len(passed)
        self._characters += len(passed.decode(errors="ignore"))
        return self._characters

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        start = self.offset()
        if len(self.stack) > MAX_DEPTH:
            raise self.file.error(start, f"the nesting is over the limit of {MAX_DEPTH} levels.")
        namespace, local, *_ = name.split(" ") if " " in name else ("", name)
        values = {":".join(key.split(" ")[:0:-1]) or key: x for key, x in attributes.items()}
        tag = _TAG.match(self.text, start)
        assert tag, "the parser has just read it"
        element = Element(self.text, intern(namespace), intern(local), values, start, tag.end())
        self.stack[-1].children.append(element)
        self.stack.append(element)

    def _end(self, _: str) -> None:
        element = self.stack.pop()
        if self.text[element.inner_start - 2] == "/":
            element.inner_end = element.end = element.inner_start
        else:
            element.inner_end = self.offset()
            element.end = self.text.index(">", element.inner_end) + 1

    def _refuse(self, entity: str, *_: object) -> NoReturn:
        raise entity_error(f"{self.file.source.name}, line {self.parser.CurrentLineNumber}", entity)
