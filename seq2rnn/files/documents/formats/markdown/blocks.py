"""Finds the blocks of a Markdown file that hold text, and where they are in the file."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import regex
from markdown_it import MarkdownIt, rules_block
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from seq2rnn.files.documents.formats.html import templates
from seq2rnn.files.documents.formats.markdown.inline import EXPRESSION, TAG
from seq2rnn.files.loaded import LINE_END, Text

MAX_DEPTH = 40

_DIRECTIVE = regex.compile(
    rf"""(?:
    # MkDocs has !!! note "Title" and === "Tab", with an indented body.
      (?P<indents> !!! | \?\?\?\+? | ===[!+]*+(?=[ ]*+") ) [ ]*+ (?=[\w"]) [\w-]*+
      (?: [\w -]*+ "(?P<title>[^\n]*)" | (?P<unsure>[^\n]*+) )
    # The body of a footnote or a definition starts on the same line.
    | (?P<indents> \[\^[^\s\[\]]++\]: | :(?=[ \t]) ) [ \t]*+ (?P<body>[^\n]*+)
    # mkdocstrings has ::: package.Class, and MyST has :::{{note}}. Options follow both.
    | :::[ ]*+ \w++\.[\w.]++ (?:\n[ ]++[\w-]++:[^\n]*+)*+
    | :::++ \{{[\w-]++\}} [ ]*+ (?: (?P<title>\p{{Lu}}[^\n]*+) | (?P<unsure>[^\n]*+) )
      (?:\n[ ]*+:[\w-]++:[^\n]*+)*+
    # Others have :::tip[Title], ::: tip Title, /// tip | Title or [!TIP] Title.
    | (?: :::++[ ]*+ | ::(?=[a-z]|$) ) [^\s\[{{]*+
      (?: \[(?P<title>[^\n]*)\] | [ ]++"(?P<title>[^\n]*)" | [ ]++(?P<title>[^\n{{]++) )? [^\n]*+
    | ///++ [ ]*+ (?: html\b[^\n]*+ | [\w-]*+ [ ]*+ (?:\|(?P<title>[^\n]*+))? )
    | \[![A-Za-z][\w |-]*+\][+-]?(?![(\[]) (?P<title>[^\n]*+)
    # These are an abbreviation, an included file, a target, and an address with a template.
    | \*\[[^\[\]\n]++\]: (?P<title>[^\n]*+)
    | -++8<-++ (?:[ ][^\n]*+)? | <<<[ ][^\n]*+ | \([\w:.-]++\)=
    | \[[^\[\]\n]++\]:[ ]*+\{{[{{%][^\n]*+
    | (?=\$\$|\\\[$|\\begin) (?:{templates.FORMULA}) | (?=\{{) {templates.CODE_BLOCK}
    ) [ \t]*+ $""",
    regex.VERBOSE | regex.DOTALL | regex.MULTILINE,
)
"""Lines that a dialect reads as syntax. Only a `title` and a `body` are surely prose."""
_MODULE = re.compile(
    r"""(?: import[ ](?:[\w$]++,?[ ])?(?:[{*"']|from[ ]["'])
    | export[ ](?:[{*]|default[ ]|(?:async[ ])?function\b|(?:const|let|var|class)[ ]\S++[ ]?[={,]) )
    .*+ (?: \n.*\S.*+ | \n\s*\n[ \t})\]].*+ )*+""",
    re.VERBOSE,
)
"""MDX's JavaScript. It goes on after an empty line if it is indented, or closes a bracket."""
_TAG_LINE = re.compile(rf"(?:(?:{TAG}|</?>|{EXPRESSION})[ \t]*+)++$", re.X | re.S | re.M)
_RAW_BLOCK = re.compile(r"<(?:script|style|pre|textarea|!--)")
_HOLDS_MARKDOWN = re.compile(r"<[^<>]*\smarkdown[\s=>]")
_DEEP_INDENT = re.compile(r"^(?: {4}| *\t)[ \t]*+", re.MULTILINE)
_TEMPLATE_IN_A_LINE = re.compile(r"\{[{%][^{}`\n]*+\}")
_FENCED_NOTE = re.compile(
    r"\{(?:admonition|attention|caution|danger|hint|important|note|seealso|tip|warning)\}"
)


class Blocks:
    """A parsed file. Its `env` is markdown-it's, with the links' definitions and `is_mdx`."""

    def __init__(self, file: Text) -> None:
        self.file = file
        self.starts = [0, *(x.end() for x in LINE_END.finditer(file.text)), len(file.text)]
        # A bar in a template is a filter, and ends no table's cell.
        text = _TEMPLATE_IN_A_LINE.sub(lambda x: x[0].replace("|", "/"), file.text)
        self.text = text.replace("\0", "\ufffd")
        self.front_matter = templates.front_matter(file.text)
        empty_lines = "\n" * len(LINE_END.findall(self.front_matter))
        body = empty_lines + LINE_END.sub("\n", self.text[len(self.front_matter) :])
        self.env: dict = {"references": {}, "is_mdx": False}
        self.tokens = _parser().parse(body, self.env)
        if file.source.name.lower().endswith(".mdx") or _looks_like_mdx(self.tokens, body):
            # MDX has no indented code, and markdown-it takes four spaces for that.
            self.env = {"references": {}, "is_mdx": True}
            self.tokens = _parser().parse(_DEEP_INDENT.sub("   ", body), self.env)

    def __iter__(self) -> Iterator[tuple[Token, Token, int, int]]:
        """Each token that may hold text, the token before it, and its range in the file."""
        position = 0
        for previous, token in pairwise([Token("", "", 0), *self.tokens]):
            if not token.map:
                continue
            first, last = self.starts[token.map[0]], self.starts[token.map[1]]
            if token.level >= MAX_DEPTH:
                raise self.file.error(
                    first, f"the nesting is over the limit of {MAX_DEPTH} levels."
                )
            if token.type == "definition" or _FENCED_NOTE.match(token.info):
                yield token, previous, first, last
            elif token.type in ("inline", "html_block", "unsure") and token.content.strip():
                is_cell = previous.tag in ("th", "td")
                start, position = self._locate(token, max(first, position), is_cell)
                yield token, previous, start, position

    def _locate(self, token: Token, position: int, is_cell: bool) -> tuple[int, int]:
        """The range of a token's content, which lacks the markers of the blocks around it.

        The content becomes as long as that range, with spaces in place of those markers.
        """
        assert token.map
        parts, start = [], None
        for number, line in enumerate(token.content.rstrip().split("\n"), token.map[0]):
            line, end = line.lstrip(" \t"), self.starts[number + 1]
            if is_cell:
                found = self.text.find(line := line.replace("|", "\\|"), position, end)
            elif line:
                end = self.text.rfind(token.meta.get("followed_by", ""), 0, end)
                found = self.text.rfind(line, max(position, self.starts[number]), end)
            else:
                found = position
            if start is None:
                start = found
            elif line:
                parts.append("\n".ljust(found - position))
            parts.append(line)
            position = found + len(line)
        token.content = "".join(parts)
        return start or 0, position


def _looks_like_mdx(tokens: list[Token], text: str) -> bool:
    """Whether the file has JavaScript, or a block that is a component with content."""
    closed = {x for x in re.findall(r"</([A-Z][a-z]\w*+)>", text) if x.lower() not in block_names}
    blocks = (token.content for token in tokens if token.type == "html_block")
    opened = {tag[1] for block in blocks if (tag := re.match(r"\s*<(\w+)", block))}
    return bool(opened & closed) or any(token.type == "module" for token in tokens)


@cache
def _parser() -> MarkdownIt:
    """Inline tokens are made later, from text that is as long as the file's own."""
    options = {"inline_definitions": True, "maxNesting": MAX_DEPTH + 2}
    parser = MarkdownIt("commonmark", options).enable("table").disable(["inline", "text_join"])
    ruler, ends = parser.block.ruler, ["paragraph", "reference", "blockquote"]
    ruler.before("table", "directive", _directive, {"alt": ends})
    ruler.before("table", "module", _module)
    ruler.at("html_block", _html_block, {"alt": ends})
    return parser


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _push(state: StateBlock, kind: str, content: str, line: int) -> Token:
    token = state.push(kind, "", 0)
    token.content, token.map = content, [line, line + content.count("\n") + 1]
    return token


def _directive(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    match = _DIRECTIVE.match(state.src, _start(state, line), state.eMarks[end - 1])
    if not match or state.is_code_block(line):
        return False
    if silent:
        return True
    state.line = line + match[0].count("\n") + 1
    for group, kind in (("title", "inline"), ("unsure", "unsure")):
        if match[group]:
            token = _push(state, kind, match[group], line)
            token.meta["followed_by"] = state.src[match.end(group) : state.eMarks[line]]
    if match["indents"]:
        state.push("body_open", "div", 1).map = [line, line + 1]
        state.blkIndent += 4
        if match["body"]:
            state.line, state.sCount[line] = line, state.blkIndent
            state.bMarks[line], state.tShift[line] = match.start("body"), 0
        state.md.block.tokenize(state, state.line, end)
        state.blkIndent -= 4
        state.push("body_close", "div", -1)
    return True


def _module(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.level or not (match := _MODULE.match(state.src, state.bMarks[line])):
        return False
    _push(state, "module", match[0], line)
    state.line = line + match[0].count("\n") + 1
    return True


def _html_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """In MDX, and inside a tag with the attribute `markdown`, the next line is Markdown again."""
    start = _start(state, line)
    holds_markdown = state.env["is_mdx"] or _HOLDS_MARKDOWN.match(state.src, start)
    if not holds_markdown or _RAW_BLOCK.match(state.src, start) or state.is_code_block(line):
        return rules_block.html_block(state, line, end, silent)
    match = _TAG_LINE.match(state.src, start, state.eMarks[end - 1])
    if match and not silent:
        state.line = line + match[0].count("\n") + 1
        _push(state, "inline", state.getLines(line, state.line, state.blkIndent, False), line)
    return bool(match)
