"""Reads the blocks of a Markdown file into units."""

import re
from collections.abc import Sequence
from functools import partial

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from seq2rnn.files.documents.formats.html import syntax, templates
from seq2rnn.files.documents.formats.html.flow import Flow
from seq2rnn.files.documents.formats.markdown import inline
from seq2rnn.files.documents.formats.markdown.anchors import Anchors, find_links
from seq2rnn.files.documents.formats.markdown.blocks import Blocks
from seq2rnn.files.documents.formats.markdown.writing import EMPHASIS, Writer
from seq2rnn.files.documents.units import (
    Code,
    Content,
    Document,
    Kind,
    Part,
    Unit,
    render,
    skip,
    spell,
    units_in,
)
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.text.patterns import URL

MAX_BLOCK_CHARACTERS = 100_000

_ADDRESS = re.compile(f"({URL})", re.ASCII)
_TITLE = re.compile(r"""\s(?:"((?:[^"\\]|\\.)++)"|'((?:[^'\\]|\\.)++)')\s*+\)?\s*+\Z""")
_OWN_ID = re.compile(r"\{[:/* ]*+#")
_KINDS: dict[str, Kind] = {
    "softbreak": "wrap",
    "hardbreak": "break",
    "break": "break",
    "code_inline": "value",
    "value": "value",
    "mark": "mark",
}
_CONTEXTS = {"heading_open": "# ", "th_open": "|a|\n|-|\n|", "td_open": "|a|\n|-|\n|"}


def read(source: LoadedFile) -> Document:
    file = Text(source)
    blocks = Blocks(file)
    reader, position = _Reader(file, blocks.env), len(blocks.front_matter)
    reader.flow.parts += templates.read_front_matter(blocks.front_matter)
    for token, previous, start, end in blocks:
        reader.flow.flush(file.text[position:start])
        reader.read(token, previous.type, start, end)
        position = end
    parts = [*reader.flow.parts, file.text[position:]]
    reader.anchors.keep(find_links([file.text]))
    return Document(
        list(units_in(parts)),
        lambda _: file.encode(render(parts)),
        keep_anchors=reader.anchors.keep,
    )


class _Reader:
    def __init__(self, file: Text, env: dict) -> None:
        self.file, self.env = file, env
        self.flow, self.anchors = Flow(file.text, env["is_mdx"]), Anchors(file.text)

    def read(self, token: Token, parent: str, start: int, end: int) -> None:
        raw, flow = self.file.text[start:end], self.flow
        if token.type == "definition":
            flow.parts += self._with_title(raw)
        elif token.type == "html_block":
            flow.feed(token.content, raw)
        elif token.type != "inline":
            flow.parts.append(skip(raw))
        elif len(raw) > MAX_BLOCK_CHARACTERS:
            raise self.file.error(
                start, f"the paragraph is over the limit of {MAX_BLOCK_CHARACTERS:,} characters."
            )
        else:
            depth, make_unit = flow.depth, flow.make_unit
            flow.make_unit = partial(self._unit, _CONTEXTS.get(parent, ""))
            if parent == "heading_open" and not _OWN_ID.search(raw):
                self._heading(token.content, raw)
            else:
                self._inline(flow, inline.parse(token.content, self.env), token.content, raw)
            flow.flush()
            flow.make_unit = make_unit
            if not self.env["is_mdx"]:  # In MDX, an element may hold paragraphs.
                flow.close(depth)

    def _heading(self, text: str, raw: str) -> None:
        tokens = inline.parse(text, self.env)
        words = (x.content for x in tokens if x.type not in ("html_inline", "image", "attributes"))
        anchor = self.anchors.add("".join(words))
        if not self.anchors.are_attributes:
            self.flow.add(anchor)
        self._inline(self.flow, tokens, text, raw)
        if self.anchors.are_attributes:
            self.flow.add(anchor)

    def _inline(self, flow: Flow, tokens: Sequence[Token], text: str, raw: str) -> None:
        start, label_start = 0, 0
        for token in tokens:
            name, _, side = token.type.rpartition("_")
            size = len(token.content if token.type == "text" else token.markup or "[")
            end = token.meta.get("end", start + size)
            written = raw[start:end]
            if token.type == "text":
                for number, part in enumerate(_ADDRESS.split(written)):
                    flow.add(Code("value", [part]) if number % 2 else part, part)
            elif token.type == "text_special":
                flow.add(token.content, written)
                if token.content in set(syntax.SIGNS):
                    flow.escapes[token.content] = written
            elif token.type == "html_inline":
                flow.markup(text[start:end], written)
            elif token.type == "attributes":
                flow.attach(written)
            elif token.type == "image":
                flow.add(self._image(token, text[start:end], written))
            elif token.type == "link_open":
                flow.add(Code("open", [written], "a"))
                label_start = end
            elif token.type == "link_close":
                flow.add(self._link_end(written, raw[label_start:start]))
            elif name in EMPHASIS:
                flow.add(Code("open" if side == "open" else "close", [written], EMPHASIS[name]))
            else:
                flow.add(Code(_KINDS[token.type], [written]))
            start = end

    def _link_end(self, raw: str, label: str) -> Code:
        """In [text] and [text][], the text is also the name of the link's definition."""
        rewritten = [f"][{label}]"] if raw in ("]", "][]") else []
        return Code("close", self._with_title(raw), "a", rewritten)

    def _image(self, token: Token, text: str, raw: str) -> Code:
        if not self.flow.element.may_translate:
            return Code("mark", [raw])
        end = len("![") + len(token.content)
        flow = Flow()
        flow.make_unit = self.flow.make_unit
        flow.add(Code("break", [raw[:2]]))
        self._inline(flow, token.children or [], text[2:end], raw[2:end])
        closing = self._link_end(raw[end:], raw[2:end])
        closing.kind = "break"
        flow.add(closing)
        flow.flush()
        return Code("mark", flow.parts)

    def _with_title(self, raw: str) -> list[Part]:
        """The end of a link, or its definition, with a unit for the title."""
        if not (self.flow.element.may_translate and (title := _TITLE.search(raw))):
            return [raw]
        start, end = title.span(title.lastindex or 0)
        quote = partial(re.sub, rf"[\\|{raw[end]}]|&(?=#?\w+;)", r"\\\g<0>")
        content = syntax.read_with_templates(raw[start:end], unescapeAll)
        unit = Unit(content, [raw[start:end]], partial(spell, escape=quote))
        return [raw[:start], unit, raw[end:]]

    def _unit(
        self, context: str, content: Content, original: list[Part], escapes: dict[str, str]
    ) -> Unit:
        if self.env["is_mdx"]:
            escapes = {"{": "\\{", "<": "\\<"} | escapes
        writer = Writer(content, escapes, context, self.env)
        return Unit(content, original, writer.write, writer.is_sound)
