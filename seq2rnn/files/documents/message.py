"""A program's message, as catalogues hold it: plain text with line breaks and placeholders."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from seq2rnn.files.documents.dialects import Dialect, Found, is_date_pattern
from seq2rnn.files.documents.formats.html.elements import find_not_text
from seq2rnn.files.documents.units import Code, Content, Inline, Kind, Unit, skip, spell
from seq2rnn.text.placeholders import BRACES, CERTAIN
from seq2rnn.text.stages import icu
from seq2rnn.text.stages.layout import mask_markup

_SHORTEST_WRAPPED_LINE = 40
_CONTROL = r"\x1b\[[\d;]*+[A-Za-z]|[\x00-\x1f\x85\u2028\u2029]"
_LAYOUT = re.compile(rf"(?<! ) *+(?:{_CONTROL})(?:{_CONTROL}| )*+|   ++")
"""Line ends, tabs and a terminal's colours, and the gap between two columns."""
_INDENT = re.compile(r"(?<![ \t])[ \t]*+\n[ \t]++")


def message_unit(
    text: str,
    raw: str,
    dialect: Dialect,
    quote: Callable[[str], str],
    syntax: Callable[[str], object],
) -> Unit:
    """A message that the file spells as `raw`.

    Args:
        quote: puts a text into the file's syntax.
        syntax: gives what a program reads in a text, which its translation must have too.
    """

    def written(content: Content) -> str:
        return spell(dialect.escaped(content))

    def is_sound(content: Content) -> bool:
        return syntax(written(content)) == syntax(text)

    if is_date_pattern(text):
        return skip(raw)
    content = list(read(text, dialect))
    return Unit(content, [raw], lambda content: quote(written(content)), is_sound, text)


def read(
    text: str, dialect: Dialect, escape: Callable[[str], str] = str, is_indented: bool = False
) -> Iterator[Inline]:
    """The text with codes for all that is not prose.

    Args:
        escape: puts a code into the file's syntax.
        is_indented: whether a line end with an indent after it is only the file's layout.
    """
    finders = [find_not_text, dialect.find_separators, _find_layout, dialect.find_literals]
    if is_indented:
        finders.insert(2, _find_indents)

    def split(part: str, level: int) -> Iterator[Inline]:
        """Each finder sees only the text that the earlier ones have left."""
        if level == len(finders):
            yield dialect.unescaped(part)
            return
        position = 0
        for start, end, kind in finders[level](part):
            yield from split(part[position:start], level + 1)
            yield Code(kind, [escape(part[start:end])])
            position = end
        yield from split(part[position:], level + 1)

    return split(text, 0)


def _find_indents(text: str) -> Iterator[Found]:
    return ((*match.span(), "wrap") for match in _INDENT.finditer(text))


def _find_layout(text: str) -> Iterator[Found]:
    """Nothing divides a tag, a variable or an ICU message."""
    syntax = list(icu.find_syntax(text))
    masked = mask_markup(re.sub(BRACES, lambda x: "x" * len(x[0]), icu.mask(text, syntax)))
    position = 0
    for match in _LAYOUT.finditer(masked):
        start, end = match.span()
        if masked[start:end] != text[start:end]:  # This is a block tag, which the pipeline keeps.
            continue
        kind: Kind = "break"
        if syntax and syntax[0].start < start < syntax[-1].end:
            kind = "value"
        elif match[0].strip(" \r") == "\n" and _is_wrapped(text, position, start, end):
            kind = "wrap"
        yield start, end, kind
        position = end


def placeholders(text: str) -> Counter[str]:
    """ICU's syntax, and the placeholders that most libraries share."""
    syntax = list(icu.find_syntax(text))
    found = [text[start:end] for start, end, _ in syntax]
    found += CERTAIN.findall(icu.mask(text, syntax))
    return Counter("".join(x.split()) for x in found)


def _is_wrapped(text: str, line_start: int, start: int, end: int) -> bool:
    """Whether a long line ends in the middle of a sentence, which the next line goes on with."""
    is_long = start - line_start >= _SHORTEST_WRAPPED_LINE
    return (
        is_long
        and text[start - 1] not in ".:!?"
        and text[end - 1] == "\n"
        and text[end : end + 1].islower()
    )
