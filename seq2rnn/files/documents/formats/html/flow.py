"""Gathers text and inline tags into units. Markdown adds its own text and codes to the flow."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from seq2rnn.files.documents.formats.html import elements, syntax, templates
from seq2rnn.files.documents.formats.html.elements import Element
from seq2rnn.files.documents.formats.html.syntax import Tag
from seq2rnn.files.documents.units import (
    Code,
    Content,
    Inline,
    Part,
    Unit,
    declaration,
    render,
    skip,
    spell,
)
from seq2rnn.text.scripts import has_letters

_MOST_PIECES_IN_A_WORD = 16

_LINE_END = re.compile(r"((?<![ \t])[ \t]*+[\r\n][ \t\r\n]*+)")
_LANGUAGE = re.compile(r"(?!und|mul)[a-z]{2,3}(?:[_-]\w+)*")
_ICON_NAME = re.compile("[a-z0-9_-]*")
_HASHTAG_OR_ADDRESS = re.compile(r"(?:[#@]|\w++://)\S++")

MakeUnit = Callable[[Content, list[Part], dict[str, str]], Unit]
"""Takes the content, the original, and how the original escapes signs."""


class _Opened(NamedTuple):
    element: Element
    unit: int = -1
    piece: int = 0
    part: int = 0
    """Where it began: the unit's number, and the places in its content and its original."""


def read_fragment(text: str) -> list[Part]:
    flow = Flow(text)
    flow.feed(text)
    return flow.parts


class Flow:
    """Its `parts` are what it has read so far.

    Args:
        text: all that is going to be read.
        is_jsx: whether a name with a capital is a component, and no element of HTML.
    """

    def __init__(self, text: str = "", is_jsx: bool = False) -> None:
        self.parts: list[Part] = []
        self.language = ""
        self.declarations: list[Unit] = []
        self.make_unit: MakeUnit = _unit
        self.escapes: dict[str, str] = {}
        self._is_jsx, self._paired = is_jsx, templates.paired_shortcodes(text)
        self._stack, self._open = [_Opened(Element())], Counter[str]()
        self._units = 0
        self._content: list[Inline] = []
        self._original: list[Part] = []
        self._option_end: Code | None = None

    @property
    def element(self) -> Element:
        """The innermost one that is open."""
        return self._stack[-1].element

    @property
    def depth(self) -> int:
        return len(self._stack) - 1

    def feed(self, text: str, raw: str | None = None) -> None:
        """Reads HTML. `raw` is what the file has there, if that differs in some characters."""
        raw, position = raw or text, 0
        for token in syntax.tokens(text):
            self._text(text[position : token.start()], raw[position : token.start()])
            self.markup(token[0], raw[token.start() : token.end()], token)
            position = token.end()
        self._text(text[position:], raw[position:])
        self.flush()

    def add(self, piece: Inline, raw: str = "") -> None:
        """Adds a code, or text that the file spells as `raw`."""
        parts = [raw] if isinstance(piece, str) else piece.parts
        self._original += parts
        self._content.append(piece if self.element.is_text else Code("break", parts))
        if "&" in raw:
            self.escapes |= syntax.find_escapes(raw)

    def attach(self, raw: str) -> None:
        """Adds syntax that belongs to the code before it, or else stays where it is."""
        last = self._content[-1] if self._content else ""
        if isinstance(last, str) or last.kind == "wrap":
            self.add(Code("break", [raw]))
            return
        self._original.append(raw)
        last.parts, last.rewritten = [*last.parts, raw], last.rewritten and [*last.rewritten, raw]

    def flush(self, raw: str = "") -> None:
        """Ends the unit. `raw` follows it."""
        if any(isinstance(piece, str) and has_letters(piece) for piece in self._content):
            _set_labels_apart(self._content)
            if self._option_end:
                self._option_end.rewritten = [f' value="{_submitted(self._content)}">']
            self.parts.append(self.make_unit(self._content, self._original, self.escapes))
        else:
            self.parts += self._original
        self.parts.append(raw)
        self._content, self._original, self.escapes, self._option_end = [], [], {}, None
        self._units += 1

    def markup(self, text: str, raw: str, token: re.Match[str] | None = None) -> None:
        """Adds a tag, a comment or a template's syntax."""
        token = token or next(syntax.tokens(text), None)
        if not (token and token[0] == text and token["name"]):
            self._other_syntax(raw, token)
            return
        tag = Tag.from_token(token)
        if self._is_jsx and elements.is_custom(token["name"]):
            tag = tag._replace(name=token["name"])
        if token["end"]:
            self._end(tag.name, raw)
        else:
            self._start(tag, raw)

    def close(self, depth: int) -> None:
        """Ends all elements but the outermost `depth`."""
        while self.depth > depth:
            self._open[self._stack.pop().element.name] -= 1

    def _text(self, text: str, raw: str) -> None:
        if self.element.name in syntax.RAW_TEXT:
            self.add(Code("break", [raw]))
            return
        position = 0
        for number, part in enumerate(_LINE_END.split(text)):
            written = raw[position : position + len(part)]
            position += len(part)
            if part:
                self.add(Code("wrap", [written]) if number % 2 else syntax.unescape(part), written)

    def _other_syntax(self, raw: str, token: re.Match[str] | None) -> None:
        if not self.element.is_text or (token and token["block"]):
            self.add(Code("break", [raw]))
        elif token and token["unsure"]:
            self.add(Code("break", [skip(raw)]))
        else:
            self.add(templates.as_code(raw, self._paired))

    def _start(self, tag: Tag, raw: str) -> None:
        while tag.name in elements.ENDED_BY.get(self.element.name, ()):
            self.close(self.depth - 1)
        language = tag.value("lang") or tag.value("xml:lang")
        if tag.name == "html" and _LANGUAGE.fullmatch(language):
            self.language = language
        element = elements.element_for(tag, self.element, self.language)
        parts = list(self._tag(tag, raw)) if element.may_translate else [raw]
        is_empty = tag.name in elements.VOID or tag.closes_itself
        is_inline = self._is_inline(tag.name) and (self.element.is_text or not element.is_text)
        if not is_inline:
            self.flush()
        opened = _Opened(element, self._units, len(self._content), len(self._original))
        if is_inline:
            self.add(Code("mark" if is_empty else "open", parts, tag.name))
        elif elements.submits_its_text(tag) and raw.endswith(">") and not is_empty:
            self.parts += [*parts[:-1], str(parts[-1]).removesuffix(">")]
            self._option_end = Code("break", [">"])
            self.add(self._option_end)
        else:
            self.parts += parts
        if not is_empty:
            self._stack.append(opened)
            self._open[tag.name] += 1

    def _end(self, name: str, raw: str) -> None:
        if is_inline := self._is_inline(name):
            self.add(Code("close", [raw], name))
        if self._open[name]:
            while self.element.name != name:
                self.close(self.depth - 1)
            opened = self._stack[-1]
            self.close(self.depth - 1)
            if opened.unit == self._units and self.element.is_text:
                self._make_one_code(opened)
        if not is_inline:
            self.flush(raw)

    def _make_one_code(self, opened: _Opened) -> None:
        """Takes the element that has just ended out of the text, if it holds no prose."""
        element, kind = opened.element, opened.element.code
        if element.is_text and len(self._content) - opened.piece <= _MOST_PIECES_IN_A_WORD:
            text = _without_tags(self._content[opened.piece :])
            if element.name == "a" and _HASHTAG_OR_ADDRESS.fullmatch(text):
                kind = "value"
            elif element.may_be_icon and _ICON_NAME.fullmatch(text):
                kind = "mark"
                if has_letters(text):
                    self._original[opened.part :] = [skip(render(self._original[opened.part :]))]
        if kind:
            self._content[opened.piece :] = [Code(kind, self._original[opened.part :])]

    def _is_inline(self, name: str) -> bool:
        """All inside a formula or a drawing is."""
        is_inside = bool(self._open["svg"] or self._open["math"])
        return name in elements.INLINE or elements.is_custom(name) or is_inside

    def _tag(self, tag: Tag, raw: str) -> Iterator[Part]:
        """A start tag, with a unit for each attribute that is text or names the language."""
        position, texts = 0, elements.text_attributes(tag)
        for name, attribute in tag.attributes.items():
            if not tag.value(name):
                continue
            quote = attribute["value"][0] if attribute["value"][0] in "\"'" else ""
            start = attribute.start("value") - tag.start + len(quote)
            end = attribute.end("value") - tag.start - len(quote)
            written = raw[start:end]
            if name in ("lang", "xml:lang") and self.language:
                self.declarations.append(unit := declaration(written))
            elif name not in texts or (not quote and "{" in written):
                continue
            elif name == "value" and elements.submits_its_value(tag) and written[0] not in "{<":
                unit = skip(written)
            else:
                text = attribute.string[tag.start + start : tag.start + end]
                unit = _attribute_unit(text, written, quote)
            yield from (raw[position:start], unit)
            position = end
        yield raw[position:]


def _unit(content: Content, original: list[Part], escapes: dict[str, str]) -> Unit:
    return Unit(content, original, partial(spell, escape=partial(syntax.escape, escapes=escapes)))


def _attribute_unit(text: str, raw: str, quote: str) -> Unit:
    escape = partial(syntax.escape_attribute, escapes=syntax.find_escapes(raw), quote=quote or '"')

    def write(content: Content) -> str:
        return spell(content, escape) if quote else f'"{spell(content, escape)}"'

    return Unit(syntax.read_with_templates(text, syntax.unescape), [raw], write)


def _without_tags(content: Content) -> str:
    return spell([x for x in content if isinstance(x, str) or x.kind == "wrap"]).strip()


def _submitted(option: Content) -> str:
    """What a form sends for an option that has no value. A translation must not change that."""
    pieces = [x for x in option[1:] if isinstance(x, str) or x.kind != "mark"]
    return " ".join(spell(pieces, partial(syntax.escape_attribute, escapes={})).split())


def _set_labels_apart(content: Content) -> None:
    """Links or custom elements with no words between them, as in a menu, are no sentence."""
    tags, depths_of_words, depth = [], [], 0
    for piece in content:
        if isinstance(piece, str):
            depths_of_words += [depth] if has_letters(piece) else []
        elif piece.name == "a" or elements.is_custom(piece.name):
            step = {"open": 1, "close": -1}.get(piece.kind, 0)
            tags += [(piece, min(depth, depth + step))] if step else []
            depth += step
    shallowest = min(depths_of_words)
    for tag, depth in tags:
        if depth < shallowest:
            tag.kind = "break"
