"""Which elements and attributes hold prose, and which elements stand inside a sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from seq2rnn.files.documents.formats.html.syntax import RAW_TEXT, Tag, tokens
from seq2rnn.files.documents.units import Kind
from seq2rnn.text.languages import names_language


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


INLINE = _names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd mark math "
    "nobr picture q rp rt ruby s samp small source span strike strong sub sup svg time tt u var wbr"
)
VOID = _names("area base br col embed hr img input link meta param source track wbr")
_INLINE_CODE = _names("code kbd samp var")
_NOT_TEXT = RAW_TEXT | _INLINE_CODE | _names("codeblock math pre tt")
_NOT_TEXT_CLASSES = _names("arithmatex katex math mermaid")
_NOT_READ = _names("rp rt svg")
_ENDS_PARAGRAPH = _names(
    "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 "
    "h5 h6 header hr li main nav ol p pre section table td th tr ul"
)
ENDED_BY = {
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
_TEXT_ATTRIBUTES = _names(
    "abbr alt aria-description aria-label aria-placeholder aria-roledescription aria-valuetext "
    "caption description label placeholder summary title"
)
_DESCRIPTIONS = _names(
    "description keywords og:title og:description twitter:title twitter:description"
)
_ICON_FONT = re.compile(r"\b(?:material|google)-(?:icons|symbols)")


class Element(NamedTuple):
    name: str = ""
    code: Kind | None = None
    """If what it holds is not translated, the kind of code that all of it is in a sentence."""
    may_translate: bool = True
    """Whether the attributes inside it are. Only `translate="no"` and the like forbid that."""
    may_be_icon: bool = False

    @property
    def is_text(self) -> bool:
        return self.code is None


def element_for(tag: Tag, parent: Element, page_language: str = "") -> Element:
    name, classes = tag.name.lower(), tag.value("class")
    language = tag.value("lang") or tag.value("xml:lang")
    is_foreign = page_language and language and not names_language(language, page_language)
    wish = tag.value("translate") if "translate" in tag.attributes else "inherit"
    may_translate = wish in ("yes", "") or parent.may_translate
    if wish == "no" or is_foreign or "notranslate" in classes.split():
        may_translate = False

    # An icon font draws a name, such as "home", as a picture.
    is_icon = _ICON_FONT.search(classes) or name.rpartition("-")[2] == "icon"
    code = parent.code
    if may_translate and wish in ("yes", "") and name not in RAW_TEXT:
        code = None
    elif is_icon or name in _NOT_READ:
        code = "mark"
    elif name in _NOT_TEXT or _NOT_TEXT_CLASSES & set(classes.split()) or not may_translate:
        code = "value"
    may_be_icon = "icon" in classes or "symbol" in classes or tag.value("aria-hidden") == "true"
    return Element(tag.name, code, may_translate, may_be_icon)


def is_custom(name: str) -> bool:
    """Whether it is a custom element, or a component of JSX."""
    return "-" in name or name[:1].isupper()


def text_attributes(tag: Tag) -> frozenset[str]:
    if tag.name == "meta" and (tag.value("name") or tag.value("property")) in _DESCRIPTIONS:
        return _names("content")
    if tag.name == "input" and tag.value("type") in ("button", "reset", "submit"):
        return _TEXT_ATTRIBUTES | {"value"}
    return _TEXT_ATTRIBUTES


def submits_its_value(tag: Tag) -> bool:
    """Whether a form sends a button's label, which a server may compare with the original."""
    return tag.value("type") == "submit" and "name" in tag.attributes


def submits_its_text(tag: Tag) -> bool:
    """Frameworks give an option's value as `:value`, `[ngValue]` and so on."""
    return tag.name == "option" and not any("value" in name for name in tag.attributes)


def find_not_text(text: str) -> Iterator[tuple[int, int, Kind]]:
    """The range and the kind of code of each whole element that is not translated.

    This is for HTML in the strings of other formats, where the text pipeline reads the other tags
    and inline code.
    """
    outermost, start, depth = Element(), 0, 0
    for token in (token for token in tokens(text) if token["name"]):
        tag = Tag.from_token(token)
        if tag.closes_itself or tag.name in VOID or tag.name in _INLINE_CODE:
            continue
        if not (depth or token["end"]):
            outermost, start = element_for(tag, Element()), tag.start
        if outermost.code and tag.name == outermost.name and (depth or not token["end"]):
            depth += -1 if token["end"] else 1
            if not depth:
                yield start, tag.end, "break" if tag.name in RAW_TEXT else outermost.code
