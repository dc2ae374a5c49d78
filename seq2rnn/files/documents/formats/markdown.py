"""CommonMark, with GitHub's tables. markdown-it reads it, and only its text is replaced."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from seq2rnn.files.documents.formats import html
from seq2rnn.files.documents.units import (
    Code,
    Content,
    Document,
    Inline,
    Kind,
    Part,
    Unit,
    render,
    spell,
    units_in,
)
from seq2rnn.files.loaded import LINE_END, LoadedFile, Text
from seq2rnn.text.patterns import URL
from seq2rnn.text.placeholders import TEMPLATE

MAX_DEPTH = 40
MAX_BLOCK_CHARACTERS = 100_000

_FRONT_MATTER = re.compile(
    r"(?:---[ \t]*+[\r\n]++(?=[^\s])(?:.*?[\r\n])??(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*+[\r\n].*?[\r\n]\+\+\+)"
    r"[ \t]*+(?![^\r\n])",
    re.DOTALL,
)
_HIGHLIGHTED = re.compile(
    r"^[ \t]*+\{(?:%-?|\{<) *+highlight\b(?:(?!\{(?:%-?|\{<) *+highlight\b|```).)*?"
    r"\{(?:%-? *+end|\{< *+/ *+)highlight[ %>-]*+\}++[ \t]*+(?![^\r\n])",
    re.DOTALL | re.MULTILINE,
)
"""A block of code in Jekyll or Hugo."""
_BOX = r"(?::::++|!!!|\?\?\?\+?)"
"""Starts a note or a warning in MkDocs, Docusaurus and others. The rest of its line is a title."""
_BOX_LINE = re.compile(rf" *+(?:{_BOX}|\[![A-Za-z]++\])")
_BOX_TITLE = re.compile(rf' *+{_BOX} ?[\w -]*+(?:"(.+)"|\[(.+)\])$', re.MULTILINE)
_EXTENSION = re.compile(
    rf"""(?P<break>
        (?<![^\n ]) (?: \[\^[^\s\[\]]++\]: | \[![A-Za-z]++\] | {_BOX}(?:[ ]?[\w-]++)? )
        | \A\[[ xX]\](?=\s) | \[TOC\] | \{{:?[ ]?[\#.][\w-][^{{}}\n]*+\}}(?![^\n])
        | \{{%[^{{}}]*%\}} | \{{\{{[<%][^{{}}]*+\}}\}} | (?<![^\n]):(?=[ ]) )
    | (?P<mark> \[\^[^\s\[\]]++\] | (?<!\w):[a-z][a-z0-9_+-]*+:(?!\w) )
    | (?P<value> {TEMPLATE} | \[\[[^\[\]\n]++\]\](?![(\[])
        | \$\$[^$]++\$\$ | (?<!\w)\$(?![\s\d])[^$\n`]++(?<!\s)\$(?!\w) )""",
    re.VERBOSE,
)
"""What dialects add: notes, definitions, tasks, attributes, emoji, templates and formulas."""
_ADDRESS = re.compile(f"({URL})", re.ASCII)
_TITLE = re.compile(r"""\s(?:"((?:[^"\\]|\\.)++)"|'((?:[^'\\]|\\.)++)')\s*+\)?\s*+\Z""")
_SPECIAL = re.compile(
    r"[\\`\[\]|]|(?<! )[*~]|[*~](?! )|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)"
    r"|\A(?:>|[-+=#](?=[-+=#]*+(?: |\Z)))|(?<= )#(?=#*+\Z)"
)
_LIST_NUMBER = re.compile(r"\A(\d{1,9})(?=[.)](?: |\Z))")
_KINDS: dict[str, Kind] = {"softbreak": "wrap", "hardbreak": "break", "code_inline": "value"}
_PAIRS = {"em": "i", "strong": "b", "s": "s"}

Rule = Callable[[StateInline, bool], bool]


def read(source: LoadedFile) -> Document:
    file = Text(source)
    reader, position = _Reader(file), 0
    for token, start, end in reader.blocks():
        reader.flow.flush(file.text[position:start])
        reader.read(token, start, end)
        position = end
    parts = [*reader.flow.parts, file.text[position:]]
    return Document(list(units_in(parts)), lambda _: file.encode(render(parts)))


def escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\", _SPECIAL.sub(r"\\\g<0>", text))


class _Reader:
    def __init__(self, file: Text) -> None:
        self.file, self.flow = file, html.Flow()
        self.references: dict[str, object] = {}
        self.starts = [0, *(x.end() for x in LINE_END.finditer(file.text)), len(file.text)]

    def blocks(self) -> Iterator[tuple[Token, int, int]]:
        """Each token that may hold text, and its range in the file."""
        text = self.file.text.replace("\0", "\ufffd")
        front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
        body = _blank(front) + _HIGHLIGHTED.sub(lambda x: _blank(x[0]), text[len(front) :])
        position = 0
        for token in _parser().parse(body, self.references):
            if not token.map:
                continue
            first, last = self.starts[token.map[0]], self.starts[token.map[1]]
            if token.level >= MAX_DEPTH:
                raise self.file.error(
                    first, f"the nesting is over the limit of {MAX_DEPTH} levels."
                )
            if token.type == "definition":
                yield token, first, last
            elif token.type in ("inline", "html_block") and token.content.strip():
                start, position = self._locate(token, text, max(first, position))
                yield token, start, position

    def _locate(self, token: Token, text: str, position: int) -> tuple[int, int]:
        """The range of a token's content, which lacks the markers of the blocks around it.

        The content becomes as long as that range, with spaces in place of those markers.
        """
        assert token.map
        parts, start = [], None
        for number, line in enumerate(token.content.rstrip().split("\n"), token.map[0]):
            line, end = line.lstrip(" \t"), self.starts[number + 1]
            if token.meta.get("is_cell"):
                found = text.find(line := line.replace("|", "\\|"), position, end)
            else:
                found = (
                    text.rfind(line, max(position, self.starts[number]), end) if line else position
                )
            if start is None:
                start = found
            elif line:
                parts.append("\n".ljust(found - position))
            parts.append(line)
            position = found + len(line)
        token.content = "".join(parts)
        return start or 0, position

    def read(self, token: Token, start: int, end: int) -> None:
        raw, flow = self.file.text[start:end], self.flow
        if token.type == "definition":
            flow.parts += self._with_title(raw)
        elif token.type == "html_block":
            flow.feed(token.content, raw)
        elif len(raw) > MAX_BLOCK_CHARACTERS:
            raise self.file.error(
                start, f"the paragraph is over the limit of {MAX_BLOCK_CHARACTERS:,} characters."
            )
        else:
            depth, make_unit = len(flow.elements), flow.make_unit
            flow.make_unit = self._unit
            for first, last, is_text in _around_box_title(token.content):
                if is_text:
                    text = token.content[first:last]
                    self._inline(flow, self._tokens(text), text, raw[first:last])
                flow.flush("" if is_text else raw[first:last])
            flow.close(depth)
            flow.make_unit = make_unit

    def _tokens(self, text: str) -> list[Token]:
        return _parser().inline.parse(text, _parser(), self.references, [])

    def _inline(self, flow: html.Flow, tokens: Sequence[Token], text: str, raw: str) -> None:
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
            elif token.type == "html_inline":
                flow.markup(text[start:end], written)
            elif token.type == "image":
                flow.add(self._image(token, text[start:end], written))
            elif token.type == "link_open":
                flow.add(Code("open", [written], "a"))
                label_start = end
            elif token.type == "link_close":
                flow.add(self._link_end(written, raw[label_start:start]))
            elif token.type == "softbreak" and _follows_box_line(text, start):
                flow.add(Code("break", [written]))
            elif name in _PAIRS:
                flow.add(Code("open" if side == "open" else "close", [written], _PAIRS[name]))
            else:
                flow.add(Code(_KINDS.get(token.type) or token.meta["kind"], [written]))
            start = end

    def _link_end(self, raw: str, label: str) -> Code:
        """In [text] and [text][], the text is also the name of the link's definition."""
        rewritten = [f"][{label}]"] if raw in ("]", "][]") else []
        return Code("close", self._with_title(raw), "a", rewritten)

    def _image(self, token: Token, text: str, raw: str) -> Code:
        if not self.flow.elements[-1].may_translate:
            return Code("mark", [raw])
        end = len("![") + len(token.content)
        flow = html.Flow()
        flow.make_unit = self._unit
        flow.add(Code("break", [raw[:2]]))
        self._inline(flow, token.children or [], text[2:end], raw[2:end])
        closing = self._link_end(raw[end:], raw[2:end])
        closing.kind = "break"
        flow.add(closing)
        flow.flush()
        return Code("mark", flow.parts)

    def _with_title(self, raw: str) -> list[Part]:
        """The end of a link, or its definition, with a unit for the title."""
        if not (self.flow.elements[-1].may_translate and (title := _TITLE.search(raw))):
            return [raw]
        start, end = title.span(title.lastindex or 0)
        quote = partial(re.sub, rf"[\\|{raw[end]}]|&(?=#?\w+;)", r"\\\g<0>")
        unit = Unit([unescapeAll(raw[start:end])], [raw[start:end]], partial(spell, escape=quote))
        return [raw[:start], unit, raw[end:]]

    def _unit(self, content: Content, original: list[Part]) -> Unit:
        def reads_well(translation: Content) -> bool:
            return self._markup(spell(translation, escape)) == self._markup(spell(content, escape))

        def write(translation: Content) -> str:
            return spell(translation if reads_well(translation) else _spaced(translation), escape)

        return Unit(content, original, write, lambda x: reads_well(x) or reads_well(_spaced(x)))

    def _markup(self, text: str) -> Counter[str]:
        types = (token.type for token in self._tokens(text))
        return Counter(x for x in types if x not in ("text", "text_special", "softbreak"))


def _spaced(content: Content) -> Content:
    """Emphasis is read as such only with no space inside it, and not always with none outside."""
    spaced: list[Inline] = []
    for before, piece, after in zip(["", *content], content, [*content[1:], ""], strict=False):
        if isinstance(piece, str):
            if _is_emphasis(before, "open"):
                piece = piece.lstrip(" ")
            if _is_emphasis(after, "close"):
                piece = piece.rstrip(" ")
            if _is_emphasis(before, "close") and piece[:1].isalnum():
                piece = f" {piece}"
            if _is_emphasis(after, "open") and piece[-1:].isalnum():
                piece = f"{piece} "
        spaced.append(piece)
    return spaced


def _is_emphasis(piece: Inline, kind: str) -> bool:
    return isinstance(piece, Code) and piece.kind == kind and piece.name in _PAIRS.values()


def _blank(text: str) -> str:
    """As many lines, with nothing on them."""
    return re.sub(r"[^\r\n]+", " ", text)


def _around_box_title(text: str) -> list[tuple[int, int, bool]]:
    """A paragraph's ranges, and whether each is text. A title's quotes or brackets are syntax."""
    if not (title := _BOX_TITLE.match(text)):
        return [(0, len(text), True)]
    start, end = title.span(title.lastindex or 0)
    body = len(text) - len(text[title.end() :].lstrip())
    return [(0, start, False), (start, end, True), (end, body, False), (body, len(text), True)]


def _follows_box_line(text: str, line_end: int) -> bool:
    return bool(_BOX_LINE.match(text, text.rfind("\n", 0, line_end) + 1))


@cache
def _parser() -> MarkdownIt:
    """Inline tokens are made later, from text that is as long as the file's own."""
    options = {"inline_definitions": True, "maxNesting": MAX_DEPTH + 2}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.disable(["inline", "text_join"])
    parser.block.ruler.at("reference", _reference)
    parser.core.ruler.push("cells", lambda state: _note_cells(state.tokens))
    rules: dict[str, Rule] = {
        "newline": rules_inline.newline,
        "escape": rules_inline.escape,
        "backticks": rules_inline.backtick,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, partial(_noting_end, rule))
    parser.inline.ruler.before("link", "extension", partial(_noting_end, _extension))
    return parser


def _reference(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """To CommonMark, a footnote of one word is the definition of a link."""
    is_footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return not is_footnote and rules_block.reference(state, line, end, silent)


def _note_cells(tokens: list[Token]) -> None:
    for previous, token in pairwise(tokens):
        if previous.type in ("th_open", "td_open"):
            token.meta["is_cell"] = True


def _noting_end(rule: Rule, state: StateInline, silent: bool) -> bool:
    """Runs an inline rule, and notes where its last token ends. markdown-it keeps no offsets."""
    count = len(state.tokens)
    if (matched := rule(state, silent)) and len(state.tokens) > count:
        if rule is rules_inline.autolink:  # Its three tokens become one, which is like code.
            state.tokens[-3:] = [Token("code_inline", "", 0)]
            del state.tokens_meta[-2:]
        state.tokens[-1].meta["end"] = state.pos
    return matched


def _extension(state: StateInline, silent: bool) -> bool:
    if not (match := _EXTENSION.match(state.src, state.pos, state.posMax)):
        return False
    if silent and match[0][0] == "[":  # A link's text is searched for its own closing bracket.
        return False
    if not silent:
        state.push("extension", "", 0).meta["kind"] = match.lastgroup
    state.pos = match.end()
    return True
