"""A program's message, as catalogues hold it: plain text with line breaks and placeholders."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from seq2rnn.files.documents.formats.html.elements import find_not_text
from seq2rnn.files.documents.units import Code, Content, Inline, Kind, Unit, spell
from seq2rnn.text.placeholders import BRACES, CERTAIN
from seq2rnn.text.stages import icu
from seq2rnn.text.stages.layout import mask_markup

_SHORTEST_WRAPPED_LINE = 40
# Line ends and tabs, the gap between two columns, and Vue's bars between plural forms.
_LAYOUT = re.compile(
    r"(?<! ) *+[\x00-\x1f\x85\u2028\u2029][\x00-\x20\x85\u2028\u2029]*+|   ++| \| "
    r"|(?P<link>(?<!\w)@(?:\.\w++)?:(?:[\w.-]*\w|\([\w.-]++\)))"
)


def message_unit(
    text: str, raw: str, quote: Callable[[str], str], syntax: Callable[[str], object]
) -> Unit:
    """A message that the file spells as `raw`.

    Args:
        quote: puts a text into the file's syntax.
        syntax: gives what a program reads in a text, which its translation must have too.
    """

    def is_sound(content: Content) -> bool:
        return syntax(spell(content)) == syntax(text)

    content = list(around_scripts(text, split))
    return Unit(content, [raw], lambda content: quote(spell(content)), is_sound, text)


def around_scripts(
    text: str, read: Callable[[str], Iterator[Inline]], escape: Callable[[str], str] = str
) -> Iterator[Inline]:
    """Makes a code of each script, icon or the like in a text with HTML, and reads the rest."""
    position = 0
    for start, end, kind in find_not_text(text):
        yield from read(text[position:start])
        yield Code(kind, [escape(text[start:end])])
        position = end
    yield from read(text[position:])


def split(text: str, escape: Callable[[str], str] = str) -> Iterator[Inline]:
    """The text with codes for its layout. Nothing divides a tag, a variable or an ICU message."""
    syntax = list(icu.find_syntax(text))
    masked = mask_markup(re.sub(BRACES, lambda x: "x" * len(x[0]), icu.mask(text, syntax)))
    position = 0
    for match in _LAYOUT.finditer(masked):
        start, end = match.span()
        if masked[start:end] != text[start:end]:  # This is a block tag, which the pipeline keeps.
            continue
        kind: Kind = "break"
        if match["link"] or (syntax and syntax[0].start < start < syntax[-1].end):
            kind = "value"
        elif match[0].strip(" \r") == "\n" and _is_wrapped(text, position, start, end):
            kind = "wrap"
        yield from (text[position:start], Code(kind, [escape(match[0])]))
        position = end
    yield text[position:]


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
