"""HTML pages and fragments.

Parsers repair and rewrite what they read. So a pattern finds the tags, by the rules of the HTML
standard's tokenizer, and all that is not text stays as it was written.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from seq2rnn.files.documents.units import (
    Code,
    Content,
    Inline,
    Kind,
    Part,
    Unit,
    declaration,
    spell,
)
from seq2rnn.text.languages import names_language
from seq2rnn.text.placeholders import TEMPLATE
from seq2rnn.text.scripts import has_letters

_TOKEN = re.compile(
    rf"""<(?P<end>/?)(?P<name>[A-Za-z][^\s/>]*+)
        (?: <\?[^<>]*+> | [^>=] | =\s*+(?:"[^"]*+"?|'[^']*+'?)? )*+ (?:>|\Z)
    | <!--(?:-?>|.*?(?:--!?>|\Z)) | <!\[CDATA\[.*?(?:\]\]>|\Z)
    | <\?(?:php|=).*?(?:\?>|\Z) | <%[\s=@#-].*?(?:%>|\Z) | <[!?][^>]*+>?
    | {TEMPLATE}""",
    re.VERBOSE | re.DOTALL,
)
ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_LINE_END = re.compile(r"((?<![ \t])[ \t]*+[\r\n][ \t\r\n]*+)")
_NOT_PLAIN = re.compile(r"\{[{%#]|<[?%]")


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


INLINE = _names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd mark math "
    "nobr picture q rp rt ruby s samp small source span strike strong sub sup svg time tt u var wbr"
)
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_RAW_TEXT = _names("script style textarea xmp")
_NOT_TEXT = _RAW_TEXT | _names("code kbd math pre rp rt samp svg tt var")
_ENDS_PARAGRAPH = _names(
    "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 "
    "h5 h6 header hr li main nav ol p pre section table td th tr ul"
)
_ENDED_BY = {
    "p": _ENDS_PARAGRAPH,
    "li": _names("li"),
    "head": _names("body"),
    "option": _names("option optgroup"),
    **dict.fromkeys(("dt", "dd"), _names("dt dd")),
    **dict.fromkeys(("td", "th"), _names("td th tr tbody tfoot")),
    "tr": _names("tr tbody tfoot"),
    **dict.fromkeys(("thead", "tbody"), _names("tbody tfoot")),
}
"""The elements that need no end tag, and the start tags that end them."""
_TEXT_ATTRIBUTES = _names("alt title placeholder aria-label aria-description")
_DESCRIPTIONS = _names(
    "description keywords og:title og:description twitter:title twitter:description"
)


def read_fragment(text: str) -> list[Part]:
    flow = Flow()
    flow.feed(text)
    return flow.parts


def tokens(text: str) -> Iterator[re.Match[str]]:
    """The tags, comments and templates' syntax. A script and its like hold none."""
    position = 0
    while token := _TOKEN.search(text, position):
        yield token
        position, name = token.end(), (token["name"] or "").lower()
        if name in _RAW_TEXT and not (token["end"] or token[0].endswith("/>")):
            end = re.compile(rf"</{name}[\s/>]|\Z", re.IGNORECASE).search(text, position)
            assert end
            position = end.start()


def escape(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&#160;")


class _Element(NamedTuple):
    name: str
    is_text: bool
    """Whether what it holds is translated."""
    may_translate: bool
    """Whether the attributes inside it are. Only `translate="no"` and the like forbid that."""


class Flow:
    """Gathers text and inline tags into units. Markdown adds its own text and codes to one."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.language = ""
        self.declarations: list[Unit] = []
        self.elements = [_Element("", True, True)]
        self._open = Counter[str]()
        self._content: list[Inline] = []
        self._original: list[Part] = []
        self._value: tuple[int, int, int] | None = None
        """Where an inline element that is not text began: its depth, and its place in the lists."""
        self.make_unit: Callable[[Content, list[Part]], Unit] = _unit

    def feed(self, text: str, raw: str | None = None) -> None:
        """Reads HTML. `raw` is what the file has there, if that differs in some characters."""
        raw, position = raw or text, 0
        for token in tokens(text):
            self._text(text[position : token.start()], raw[position : token.start()])
            self.markup(token[0], raw[token.start() : token.end()])
            position = token.end()
        self._text(text[position:], raw[position:])
        self.flush()

    def add(self, piece: Inline, raw: str = "") -> None:
        """Adds a code, or text that the file spells as `raw`."""
        parts = [raw] if isinstance(piece, str) else piece.parts
        self._original += parts
        self._content.append(piece if self.elements[-1].is_text else Code("break", parts))

    def flush(self, raw: str = "") -> None:
        """Ends the unit. `raw` follows it."""
        if any(isinstance(piece, str) and has_letters(piece) for piece in self._content):
            self.parts.append(self.make_unit(_with_labels_apart(self._content), self._original))
        else:
            self.parts += self._original
        self.parts.append(raw)
        self._content, self._original, self._value = [], [], None

    def markup(self, text: str, raw: str) -> None:
        """Adds a tag, a comment or a template's syntax."""
        token = _TOKEN.match(text)
        if not (token and token["name"]):
            is_value = text.startswith(("{{", "<?=", "<%=")) and text[2] not in "#/^"
            kind: Kind = "mark" if text.startswith("<!--") else "break"
            self.add(Code("value", [raw], "x") if is_value else Code(kind, [raw]))
        elif token["end"]:
            self._end(token["name"].lower(), raw)
        else:
            self._start(token["name"].lower(), text, raw)

    def close(self, depth: int) -> None:
        """Ends all elements but the outermost `depth`."""
        while len(self.elements) > depth:
            self._open[self.elements.pop().name] -= 1

    def _text(self, text: str, raw: str) -> None:
        if self.elements[-1].name in _RAW_TEXT:
            self.add(Code("break", [raw]))
            return
        position = 0
        for number, part in enumerate(_LINE_END.split(text)):
            written = raw[position : position + len(part)]
            position += len(part)
            if part:
                self.add(Code("wrap", [written]) if number % 2 else unescape(part), written)

    def _start(self, name: str, text: str, raw: str) -> None:
        while name in _ENDED_BY.get(self.elements[-1].name, ()):
            self.close(len(self.elements) - 1)
        found = list(ATTRIBUTE.finditer(text, len(name) + 1))
        values = {x[1].lower(): (x[2] or "").strip("\"'") for x in reversed(found)}
        parent, element = self.elements[-1], self._element(name, values)
        parts = list(self._tag(raw, found, _text_attributes(name, values), element))
        # The slash of <a href=/dogs/> belongs to the address.
        is_empty = name in _VOID or text.endswith("/>", found[-1].end() if found else 0)
        if not self._is_inline(name) or (element.is_text and not parent.is_text):
            self.flush()
            self.parts += parts
        else:
            if parent.is_text and not (element.is_text or is_empty):
                self._value = len(self.elements), len(self._content), len(self._original)
            self.add(Code("mark" if is_empty else "open", parts, name))
        if not is_empty:
            self.elements.append(element)
            self._open[name] += 1

    def _end(self, name: str, raw: str) -> None:
        if not self._is_inline(name):
            self.flush(raw)
        else:
            self.add(Code("close", [raw], name))
        if self._open[name]:
            while self.elements[-1].name != name:
                self.close(len(self.elements) - 1)
            self.close(len(self.elements) - 1)
        if self._value and (depth := self._value[0]) >= len(self.elements):
            _, piece, part = self._value
            if depth == len(self.elements):
                kind: Kind = "mark" if name in ("svg", "rp", "rt") else "value"
                self._content[piece:] = [Code(kind, self._original[part:])]
            self._value = None

    def _is_inline(self, name: str) -> bool:
        """Custom elements are inline, and so is all inside a formula or a drawing."""
        return name in INLINE or "-" in name or bool(self._open["svg"] or self._open["math"])

    def _element(self, name: str, values: dict[str, str]) -> _Element:
        language = values.get("lang") or values.get("xml:lang", "")
        if name == "html" and re.fullmatch(r"(?!und|mul)[A-Za-z]{2,3}(?:[_-]\w+)*", language):
            self.language = language
        wish = values.get("translate", "inherit").lower()
        is_foreign = self.language and language and not names_language(language, self.language)
        if wish == "no" or is_foreign or "notranslate" in values.get("class", "").split():
            return _Element(name, False, False)
        if wish in ("yes", ""):
            return _Element(name, name not in _RAW_TEXT, True)
        parent = self.elements[-1]
        return _Element(name, parent.is_text and name not in _NOT_TEXT, parent.may_translate)

    def _tag(
        self, raw: str, attributes: list[re.Match[str]], texts: frozenset[str], element: _Element
    ) -> Iterator[Part]:
        """A start tag, with a unit for each attribute that is text or names the language."""
        position = 0
        for attribute in (x for x in attributes if x[2] and element.may_translate):
            name, (start, end) = attribute[1].lower(), attribute.span(2)
            quote = attribute[2][0] if attribute[2][0] in "\"'" else ""
            start, end = start + len(quote), end - len(quote)
            value = attribute.string[start:end]
            if name in texts and not _NOT_PLAIN.search(value):
                unit = Unit([unescape(value)], [raw[start:end]], partial(_attribute, quote))
            elif name in ("lang", "xml:lang") and self.language and value:
                self.declarations.append(unit := declaration(raw[start:end]))
            else:
                continue
            yield from (raw[position:start], unit)
            position = end
        yield raw[position:]


def _unit(content: Content, original: list[Part]) -> Unit:
    return Unit(content, original, partial(spell, escape=escape))


def unescape(text: str) -> str:
    """Python refuses to read a number of thousands of digits, which is no character anyway."""
    return html.unescape(re.sub(r"&#\d{100,};?", "\ufffd", text))


def _attribute(quote: str, content: Content) -> str:
    text = escape(spell(content))
    text = text.replace("'", "&#39;") if quote == "'" else text.replace('"', "&quot;")
    return text if quote else f'"{text}"'


def _text_attributes(name: str, values: dict[str, str]) -> frozenset[str]:
    if (
        name == "meta"
        and (values.get("name") or values.get("property", "")).lower() in _DESCRIPTIONS
    ):
        return _names("content")
    if name == "input" and values.get("type", "").lower() in ("button", "reset", "submit"):
        return _TEXT_ATTRIBUTES | {"value"}
    if name in ("optgroup", "option", "track"):
        return _TEXT_ATTRIBUTES | {"label"}
    return _TEXT_ATTRIBUTES


def _with_labels_apart(content: list[Inline]) -> list[Inline]:
    """Links with no words between them, as in a menu, are no sentence."""
    links, depth = [], 0
    for piece in content:
        if isinstance(piece, Code) and piece.name == "a":
            links.append(piece)
            depth += 1 if piece.kind == "open" else -1
        elif isinstance(piece, str) and depth <= 0 and has_letters(piece):
            return content
    for link in links:
        link.kind = "break"
    return content
