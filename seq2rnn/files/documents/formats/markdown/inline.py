"""Cuts a block's text into tokens that know where they end, with the syntax that dialects add."""

import re
from collections.abc import Callable
from functools import cache, partial

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from seq2rnn.files.documents.formats.html.syntax import QUOTED
from seq2rnn.files.documents.formats.html.templates import BRACES, CODE_BLOCK, FORMULA, TEMPLATE

TAG = rf"""</?[A-Za-z][\w.-]*+(?::\w++)?(?=[\s/>{{])
    (?: [\w\s.:@\#/-]++ | {BRACES} | =\s*+(?:{QUOTED}|{BRACES}|[^\s"'<>]++) )*+ >"""
"""Unlike CommonMark's, it may hold a template, or be JSX or Vue."""
EXPRESSION = rf"""\{{(?:"[^"\n]*+"|'[^'\n]*+')\}}|{BRACES}"""

_FLAGS = re.VERBOSE | re.DOTALL
_ATTRIBUTES = r"\{(?::|[ ]?(?:[\#.][\w-]|[\w-]++=))[^{}\n]*+\}"
_EXTENSION = re.compile(
    rf"""(?P<break> \A\[[ xX]\](?=\s) | \[TOC\] )
    | (?P<attributes> {_ATTRIBUTES} )
    | (?P<html_inline> {TAG} | (?=\{{){CODE_BLOCK} | {TEMPLATE} )
    | (?P<mark> \[\^[^\s\[\]]++\] | (?<!\w):[a-z][a-z0-9_+-]*+:(?!\w) | (?<=\w)(?:~\w++~|\^\w++\^) )
    | (?P<softbreak> \\[ ] )
    | (?P<value> \[\[[^\[\]\n]++\]\](?![(\[]) | \{{[\w:-]++\}}`[^`]++`
        | (?<!\w)\+\+(?=\S)(?:[^\n+]++\+)++\+
        | {FORMULA} | \$`[^`]++`\$ | (?<!\w)\$(?!\s)(?:[^$`\\]|\\.)++(?<!\s)\$(?!\w) )
    | (?P<highlight_open> (?<![\w=^])(?:==|\^\^)(?=[^\s=^][^=^]*+(?<!\s)(?:==|\^\^)) )
    | (?P<highlight_close> (?<=[^\s=^])(?:==|\^\^)(?![\w=^]) )""",
    _FLAGS,
)
"""Tasks, templates, footnotes, emoji, subscripts, wiki links, roles, keys, formulas, highlights."""
_JSX = re.compile(rf"(?P<html_inline></?>|{EXPRESSION})", _FLAGS)
_ONLY_PROSE = regex.compile(
    r"""(?!.*(?:\\[A-Za-z]|[=^]|[ ]\+[ ]))
    (?: \\[(\[].*?(?:\p{L}{3}|\p{Other_Letter}) | \$\d.*?[ ]\p{L}{2} )""",
    _FLAGS,
)
"""Words in escaped brackets or between two prices are no formula, unless they have its signs."""
_UNKNOWN_TARGET = re.compile(
    rf"\](?: \[[^\[\]]*+\] | \((?:{TEMPLATE}|[^()\n])*+\) | {_ATTRIBUTES} )", _FLAGS
)

Rule = Callable[[StateInline, bool], bool]


def parse(text: str, env: dict) -> list[Token]:
    """Text and emphasis are as long as their content or markup. Other tokens have an `end`."""
    return _parser().inline.parse(text, _parser(), env, [])


def github_parser() -> MarkdownIt:
    options = {"strikethrough_single_tilde": True}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


@cache
def _parser() -> MarkdownIt:
    parser = github_parser()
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
    parser.inline.ruler.before("escape", "extension", partial(_noting_end, _extension))
    parser.inline.ruler.after("image", "unknown_link", partial(_noting_end, _unknown_link))
    return parser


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
    place = state.src, state.pos, state.posMax
    match = _EXTENSION.match(*place) or (state.env["is_mdx"] and _JSX.match(*place))
    if not match or _ONLY_PROSE.match(match[0]):
        return False
    if silent and match[0][0] == "[":  # A link's text is searched for its own closing bracket.
        return False
    if not silent:
        state.push(match.lastgroup or "", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _unknown_link(state: StateInline, silent: bool) -> bool:
    """A link or an image whose address is a template, or is defined in another file."""
    is_image = state.src.startswith("![", state.pos)
    start = state.pos + is_image
    if silent or state.src[start] != "[" or re.match(r"[\w\]]", state.src[start - 1 : start]):
        return False
    end = state.md.helpers.parseLinkLabel(state, start)
    if end < 0 or not (target := _UNKNOWN_TARGET.match(state.src, end, state.posMax)):
        return False
    if is_image:
        token = state.push("image", "img", 0)
        token.content = state.src[start + 1 : end]
        token.children = parse(token.content, dict(state.env))
    else:
        state.push("link_open", "a", 1)
        limit, state.pos, state.posMax = state.posMax, start + 1, end
        state.md.inline.tokenize(state)
        state.posMax = limit
        state.push("link_close", "a", -1)
    state.pos = target.end()
    return True
