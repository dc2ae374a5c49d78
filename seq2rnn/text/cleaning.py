"""The one clean-up that all text gets before it is tokenized.

The patterns are spelled with literal characters so that Python and TensorFlow's RE2, which
repeats the clean-up inside an export, read them alike.
"""

import re
import unicodedata
from typing import Literal

import regex

from seq2rnn.text.coded import CodedText, between_anchors, carry
from seq2rnn.text.lazy import lazy
from seq2rnn.text.segment import Edit, Segment

# Control characters, line breaks, a stray byte-order mark and SentencePiece's own mark for a space.
BREAKS = "[\x00-\x20\x7f-\x9f\u2028\u2029\u2581\ufeff]+"
# The same without the space, the tab and the line feed, which running text keeps.
UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u2581\ufeff]"
# No-break and wide spaces belong to a language's typography, so they go only at the ends.
SPACES = " \xa0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u202f\u205f\u3000"
MARGINS = f"^[{SPACES}]+|[{SPACES}]+$"
# What SentencePiece writes for bytes that make up no character.
BROKEN = "\ufffd"

_BROKEN_OR_BREAK = lazy(re.compile, f"[{BROKEN}\x00\x09-\x1f\x7f-\x9f\u2028\u2029\u2581\ufeff]")
_EXTRA_SPACES = lazy(re.compile, f"^[{SPACES}]+|(?<![{SPACES}])[{SPACES}]++$|(?<= ) +")
_LONG_TEXT = 1000
_MANY_MARKS = lazy(regex.compile, r"([\p{M}\uff9e\uff9f]{30})")
NOT_LAYOUT = "".join(map(chr, [*range(9), *range(10, 32), 0x85, 0x2028, 0x2029, 0x2581, 0xFEFF]))
_BREAKS_OR_SURROGATES = lazy(re.compile, BREAKS.replace("]", "\ud800-\udfff]"))
_UNPRINTABLE_OR_SURROGATE = lazy(re.compile, UNPRINTABLE.replace("]", "\ud800-\udfff]"))


def normalise(text: str, form: Literal["NFC", "NFD", "NFKC"] = "NFC") -> str:
    """A very long run of accents is normalised in parts, since sorting it takes quadratic time."""
    if len(text) <= _LONG_TEXT or text.isascii():
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, part) for part in _MANY_MARKS.split(text))


def clean(text: str) -> str:
    """Composes accents (NFC), turns each run of breaks into one space and trims the ends."""
    if isinstance(text, CodedText):
        text = between_anchors(lambda x: _BREAKS_OR_SURROGATES.sub(" ", normalise(x)), text)
        return carry(text.strip(SPACES), text)
    text = normalise(text)
    if not text.isprintable() or "  " in text or "\u2581" in text:  # Most lines have no break.
        text = _BREAKS_OR_SURROGATES.sub(" ", text)
    return text.strip(SPACES)


def clean_line(line: str) -> str:
    """Like `clean`, but keeps the tabs and spaces that lay a line out. A line's end is dropped."""
    if isinstance(line, CodedText):
        return between_anchors(_without_breaks, line)
    return _without_breaks(line.strip(NOT_LAYOUT))


def _without_breaks(text: str) -> str:
    return _UNPRINTABLE_OR_SURROGATE.sub(" ", normalise(text)).replace("\n", " ")


def clean_running_text(text: str) -> str:
    """Composes accents (NFC) and makes line ends plain. Other controls but tabs become spaces."""
    text = normalise(text).replace("\r\n", "\n")
    return _UNPRINTABLE_OR_SURROGATE.sub(" ", text)


def clean_output(segment: Segment) -> Segment:
    """Byte pieces can spell anything, so this removes half characters and line breaks."""
    found = _BROKEN_OR_BREAK.finditer(segment.text)
    return segment.edited([Edit(*x.span(), "" if x[0] == BROKEN else " ") for x in found])


def trim_spaces(segment: Segment) -> Segment:
    """Removes the spaces that edits have left at the ends, or beside other spaces."""
    if "  " not in segment.text and segment.text == segment.text.strip(SPACES):
        return segment
    return segment.edited([Edit(*x.span(), "") for x in _EXTRA_SPACES.finditer(segment.text)])
