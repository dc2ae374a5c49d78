"""An HTML file, which has to tell a browser its encoding and the direction of its text."""

import re
from collections.abc import Iterator

from seq2rnn.files.documents.formats.html.elements import INLINE
from seq2rnn.files.documents.formats.html.flow import Flow
from seq2rnn.files.documents.formats.html.syntax import Tag, tokens
from seq2rnn.files.documents.formats.html.templates import front_matter, read_front_matter
from seq2rnn.files.documents.languages import is_right_to_left
from seq2rnn.files.documents.units import Document, Languages, declare, render, units_in
from seq2rnn.files.encodings import XML_DECLARATION
from seq2rnn.files.loaded import LoadedFile, Text, check_tags
from seq2rnn.text.scripts import has_letters
from seq2rnn.text.segment import Edit, edited

MAX_TAGS = 400_000

_CHARSET = r"""charset\s*+=\s*+["']?"""
_META = rf"meta\s[^<>]*?{_CHARSET}"
_DECLARATION = (
    rf"(?is)\A(?:(?:<!--.*?-->|<(?!{_META})|[^<]++)*+<{_META}"
    r"""|\s*+<\?xml\s[^<>]*?encoding\s*+=\s*+["']?)([\w.-]+)"""
)
"""As in a browser, a `meta` outside comments wins over XML's declaration."""
_TEMPLATE_CODE = ("{%", "<?", "<%")
_UNSEEN = ("link", "meta", "script", "style")


class _Outline:
    """Where a file's start tags and its text are."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tags: list[Tag] = []
        self.outermost: list[Tag] = []
        self.doctype_end: int | None = None
        self.has_loose_text = False
        self.is_template = bool(front_matter(text))
        flow, position = Flow(), 0
        for token in tokens(text):
            self._add_text(position, token.start(), flow)
            flow.markup(token[0], token[0], token)
            self._add_markup(token, flow)
            position = token.end()
        self._add_text(position, len(text), flow)

    def first(self, *names: str) -> Tag | None:
        """The first tag with the first of these names that the file has."""
        return next((tag for name in names for tag in self.tags if tag.name == name), None)

    @property
    def is_page(self) -> bool:
        return self.doctype_end is not None or bool(self.first("html", "head", "body"))

    def _add_text(self, start: int, end: int, flow: Flow) -> None:
        if not flow.depth and has_letters(self.text[start:end]):
            self.has_loose_text = True

    def _add_markup(self, token: re.Match[str], flow: Flow) -> None:
        if token[0].lower().startswith("<!doctype"):
            self.doctype_end = token.end()
        elif token[0].startswith(_TEMPLATE_CODE):
            self.is_template = True
        elif token["name"] and not token["end"]:
            self.tags.append(tag := Tag.from_token(token))
            if flow.depth == 1 and flow.element.name == tag.name:
                self.outermost.append(tag)


def read(source: LoadedFile) -> Document:
    file = Text(source, _DECLARATION)
    check_tags(source.name, [file], MAX_TAGS)
    flow, settings = Flow(file.text), front_matter(file.text)
    flow.parts += read_front_matter(settings)
    flow.feed(file.text.removeprefix(settings))
    units = list(units_in(flow.parts))

    def write(languages: Languages) -> bytes:
        declare(flow.declarations, languages.target, units)
        text = render(flow.parts)
        if text != file.text:
            outline = _Outline(text)
            set_direction = _right_to_left if is_right_to_left(languages.target) else _left_to_right
            direction = set_direction(outline)
            text = edited(text, [*direction, *_encoding(outline)])
        return file.encode(text)

    return Document(units, write, [Languages(flow.language)])


def _encoding(outline: _Outline) -> Iterator[Edit]:
    """What makes a browser read the file as UTF-8."""
    text, declares = outline.text, False
    if (declared := re.match(XML_DECLARATION, text)) and declared[1].lower() != "utf-8":
        yield Edit(*declared.span(1), "UTF-8")
    for tag in (x for x in outline.tags if x.name == "meta"):
        declared = re.compile(rf"(?i){_CHARSET}([\w.-]*)").search(text, tag.start, tag.end)
        if declared and ("charset" in tag.attributes or tag.value("http-equiv") == "content-type"):
            declares = True
            if declared[1] and declared[1].lower() != "utf-8":
                yield Edit(*declared.span(1), "UTF-8")
    # A server puts a template into a page, and the template's own start may have to come first.
    if declares or text.isascii() or (outline.is_template and not outline.is_page):
        return
    parent, body = outline.first("head", "html"), outline.first("body")
    place = parent.end if parent else outline.doctype_end or (body.start if body else 0)
    yield Edit(place, place, '<meta charset="UTF-8"/>')


def _roots(outline: _Outline) -> list[Tag]:
    """The elements whose direction holds for all of the text."""
    if outline.is_page:
        return [tag for name in ("html", "body") if (tag := outline.first(name))]
    return [tag for tag in outline.outermost if tag.name not in _UNSEEN]


def _left_to_right(outline: _Outline) -> Iterator[Edit]:
    for tag in _roots(outline):
        if tag.value("dir") == "rtl":
            start, end = tag.attributes["dir"].span()
            yield Edit(start - outline.text[start - 1].isspace(), end, "")


def _right_to_left(outline: _Outline) -> Iterator[Edit]:
    roots = _roots(outline)
    for tag in roots:
        if tag.value("dir") == "ltr":
            yield Edit(*tag.attributes["dir"].span(), 'dir="rtl"')
    if outline.is_page and not roots:
        place = outline.doctype_end or 0
        yield Edit(place, place, '<html dir="rtl">')
    elif not (outline.is_page or outline.is_template) and _is_loose(outline, roots):
        end = len(outline.text.rstrip())
        yield from (Edit(0, 0, '<div dir="rtl">'), Edit(end, end, "</div>"))
    else:
        for tag in roots[:1] if outline.is_page else roots:
            if "dir" not in tag.attributes:
                place = tag.start + len(f"<{tag.name}")
                yield Edit(place, place, ' dir="rtl"')


def _is_loose(outline: _Outline, roots: list[Tag]) -> bool:
    """Whether some of a fragment's text is in no block that could be given a direction."""
    return outline.has_loose_text or any(tag.name in INLINE for tag in roots)
