"""Sets aside what arranges a line: its indent and bullet, tabs, block tags and ICU's branches."""

import re
from typing import NamedTuple

import regex

from seq2rnn.text import coded, patterns
from seq2rnn.text.cleaning import SPACES
from seq2rnn.text.lazy import lazy
from seq2rnn.text.stages import icu

BULLET = "[•◦▪▫‣·●○■□➢➤►✓→\uf0a7\uf0b7–—]"  # Word's own two are for its font Symbol.
_NUMBER = (
    r"\d{1,3}[a-z]?|[a-zA-I]|[ivx]{1,5}|[IVX]{1,5}"  # A later capital is an initial or a title.
)
_START = lazy(
    regex.compile,
    rf"""[\t{SPACES}]*+ (?:
        (?: {BULLET} | [-*+] | >+ | \#{{1,6}} | \[[ xX]\] | o(?=\t) | (?:\d{{1,3}}\.)+
          | \(?(?:{_NUMBER}|[\p{{Lu}}\p{{Ll}}])\)
          | (?:{_NUMBER})\. (?!\ (?:\p{{L}}\.|\d))  # but not z. B. or p. 5
        ) [\t{SPACES}]++ (?=\S)
      | (?: {BULLET} | >+ ) (?=\p{{L}})
      | \d{{1,3}}[.)] (?=\p{{Lu}}[\p{{Ll}}\ ])
      | - (?=\p{{Lu}}[\p{{Ll}}'’]|[AI]\ \p{{Ll}}|\p{{Ll}}{{3,}}\ \p{{Ll}})  # but not an option
    )*+""",
    regex.VERBOSE,
)
BLOCK_TAGS = "br hr p div li ul ol dd dt dl tr td th table h[1-6] blockquote title option"
_BLOCK_TAG = lazy(re.compile, rf"</?(?:{'|'.join(BLOCK_TAGS.split())})[\s/>]", re.IGNORECASE)
# As in <a>Save</a><a>Cancel</a>, which would otherwise be one word.
_BETWEEN_ELEMENTS = lazy(
    regex.compile,
    rf"(?<=[\p{{Ll}}\d])(?:</\w++><\w[^<>]*+>|{coded.CLOSE}[{coded.OPEN}{coded.EMPTY}])(?=\p{{Lu}})",
)
_MARKUP = lazy(re.compile, patterns.MARKUP, re.ASCII)


class Block(NamedTuple):
    layout: str
    """What stands before the text, and is kept as it is."""
    text: str


def split(line: str) -> list[Block]:
    """The blocks, whose layouts and texts make up the line. The last may have no text."""
    parts, layout, position = [], "", 0
    masked = mask_markup(line)
    breaks = [match.span() for match in re.finditer("\t+", masked)] if "\t" in masked else []
    if "{" in masked:
        breaks = sorted([*breaks, *(x[:2] for x in icu.find_syntax(masked))])
    for start, end in [*breaks, (len(line), len(line))]:
        if start < position:  # A tab may stand inside ICU's syntax.
            continue
        part = line[position:start]
        before = indent(line[position : end + 1])[: len(part)]  # A tab may follow a bullet.
        text = part.removeprefix(before).rstrip(SPACES)
        layout += before
        if text:
            parts += [layout, text]
            layout = ""
        layout += line[position + len(before) + len(text) : end]
        position = end
    if layout:
        parts += [layout, ""]
    parts = coded.deal(line, parts)
    return list(map(Block, parts[::2], parts[1::2]))


def indent(text: str) -> str:
    """The spaces and bullets at the text's start."""
    return next(_START.finditer(text))[0]


def mask_markup(line: str) -> str:
    if "<" not in line and "`" not in line and coded.CLOSE not in line:
        return line
    return _MARKUP.sub(_mask, _BETWEEN_ELEMENTS.sub(lambda x: "\t" * len(x[0]), line))


def _mask(markup: re.Match[str]) -> str:
    """A block tag divides a line as a tab does. Nothing inside code or another tag divides it."""
    return ("\t" if _BLOCK_TAG.match(markup[0]) else "x") * len(markup[0])
