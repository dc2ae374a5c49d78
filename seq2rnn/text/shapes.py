"""Tells language from all else by its shape.

A line is cut into stretches: what stands between spaces, without the punctuation around it. A
stretch is language if it is made of words and values, joined as prose joins them. A value is a
placeholder, a number or the like, which a word may touch, as in "{name}'s" or "5-year-old". Only
the values of such a stretch are copied. Any other stretch is copied whole, whatever it may be.

The patterns follow the rules that `patterns` states, so that an export finds the same spans.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from seq2rnn.text import quantities
from seq2rnn.text.cleaning import SPACES
from seq2rnn.text.coded import CLOSE, NOTE, VALUE
from seq2rnn.text.patterns import (
    BBCODE,
    ENTITY,
    FOOTNOTE,
    KINDS,
    LETTERS,
    QUOTED_CODE,
    TAGS,
    URL,
    Kind,
)
from seq2rnn.text.placeholders import PLACEHOLDER
from seq2rnn.text.profile import Copying
from seq2rnn.text.quantities import CURRENCIES, SPACE

KEPT_START, KEPT_END = "\x13", "\x14"
"""They are put around each match of `data.keep`, which then counts as a value."""

_SYMBOLS = rf"#%+=>@\\^{{|}}°±²³¹×÷‰⁰-₎∀-⋿{CURRENCIES}"
"""No word has one of these. Emoji and arrows are left out, as they may stand between words."""
_OTHER_LETTERS = "\u0530-\u1dff\u3040-\ud7af"

_STANDS_ALONE = "|".join(
    [
        rf"\b(?:[A-Z]{{1,2}}|[a-z]|[ck]m)(?:(?:{FOOTNOTE})[A-Z]{{0,3}})+",  # H<sub>2</sub>O
        TAGS,
        "<<[^<>]+>>|<[^<> \x00-\x12]+>|<+[=-]?",
    ]
)
_SYNTAX = "|".join(
    [
        f"{KEPT_START}[^{KEPT_END}]+{KEPT_END}",
        r"\$\$?[^$ ][^$]*[^$ ]\$\$?\B|\\\((?:[^\\]|\\[^()])+\\\)|\\\([^()]+\)",  # formulas
        r"\[[#*]?[\w.-]{0,60}\]_\b",  # a footnote in reStructuredText
        BBCODE,
        PLACEHOLDER,
    ]
)
"""What may hold spaces or brackets, and so has to be known before a line is cut."""
_CODE_WORD = (
    r"\b(?:[A-Za-z]{0,20}[A-Z][-.]|[A-Za-z]{1,20}|\d{1,20}(?:[eE]-|[A-Za-z]{1,9}))\d[A-Za-z\d]*"
    r"|\b0x\w+"
)
"""A word with digits, such as B-204, MP3 or 4x4."""
_TELEPHONE = (
    r"\B\+\d{1,3}(?:[ -]\(?\d+\)?){2,}|\B\(\d{2,5}\) ?\d{3,9}[ -]\d+"
    r"|\b(?:0\d{1,5}|\d{4})(?: \d{2,}){2,}"
)

_ODD = "|".join(
    [
        rf"""[^{LETTERS}{VALUE}{SPACES}!"&'’()*,./:;?\[\]_~”{CLOSE}-]""",  # a symbol
        rf"[{LETTERS}{VALUE}](?:_+|[*~])[{LETTERS}{VALUE}]",  # max_size
        r"[A-Za-z]{2}\.[a-z]|[^.]\.[a-z]{3}|\.[a-z]+/",  # notes.pdf, but not e.g. or "end.The"
        rf"[A-Za-z]{{3}}\.[A-Z]{{2}}|[a-z]\.[A-Z][a-z]+[A-Z]|{VALUE}\.[a-z{VALUE}]",  # os.PathLike
        rf"[a-z]:[a-z]|::|//|\(\)|\[\]|[{LETTERS}{VALUE}]/$",  # xml:lang, main()
        r"[A-Z]&[A-Z](?:[A-Z]|$)|[A-Z]{2}-[A-Z]$|^[a-z]{2}-[A-Z]{2}$",  # AT&T, USB-C, en-US
        rf"^(?:\.?\.?/.|[~*]|--[^-]|[-.](?:[a-z{VALUE}]|[A-Z](?:[A-Z,]|$)))",  # /usr, --all, .NET
    ]
)
"""Finds a symbol, or punctuation at a place where prose has none, once values are `VALUE`."""

SIGN = re.compile(
    rf"[\d{_SYMBOLS}&*/:<\[_`~{VALUE}{NOTE}{KEPT_START}]|\.[A-Za-z]|\(\)|-[A-Z]{{1,2}}\b|(?<![a-z])-\S"
)
"""A line has a span only if it has one of these or a learned word, and most lines have neither."""


class Shapes(NamedTuple):
    """The patterns for one model. They are applied in this order."""

    keep: str
    """The user's own patterns, if there are any."""
    stretch: str
    value: str
    """Each match in a stretch is replaced by `VALUE`, which leaves the stretch's shape."""
    odd: str
    """If the shape has a match, the whole stretch is a span."""
    copied: str
    """Otherwise each match in the stretch is one. These are the values that the corpus copies."""


def shapes_of(kinds: Collection[Kind], copying: Copying) -> Shapes:
    value = _values(KINDS, copying)
    if copying.letters:
        value += f"|[{re.escape(copying.letters)}]"
    keep = "|".join(f"(?:{pattern})" for pattern in copying.keep)
    return Shapes(keep, _stretch(copying), value, _ODD, _values(kinds, copying))


def literal_pattern(shapes: Shapes) -> str:
    """One pattern that finds most spans, for a caller who gives an export ids and not text."""
    identifier = r"[\w.+/-]*(?:\w[@_]\w|\w\w\.[a-z])(?:[\w.@/-]*\w)?|\B(?:--|[/:])\w[\w/=-]*"
    return "|".join(filter(None, [shapes.keep, URL, identifier, shapes.copied]))


def _stretch(copying: Copying) -> str:
    """It takes all that it can, so unlike `\\b` it finds a word's true ends in any alphabet."""
    characters = f"{LETTERS}{quantities.digits()}{_SYMBOLS}"
    amount = quantities.amount_pattern(KINDS)
    amount += f"(?:{SPACE}(?:{PLACEHOLDER}|[%‰°€£¥]))?"  # as in 5 %s, or else 5 %
    parts = [
        f"[{LETTERS}]+",
        ENTITY,
        QUOTED_CODE,
        _series([_SYNTAX, _TELEPHONE, amount]) + rf"(?:{_unit(copying)}\b)?",
        """="[^"<]*"|='[^'<]*'""",
        f"[@#][{_OTHER_LETTERS}]+",
        f"[{characters}]",
    ]
    part = f"(?:{'|'.join(parts)})"
    start = rf"(?:(?:-\w, )?--|[-/.]|\.\.?/|~/|\*\.)?{part}|:[A-Za-z_]{{2}}"
    joint = r"""(?:[-!&'’*,./:;?_~]*?|`|"-)"""
    brackets = rf"_?\([{characters}!-'*-;?_ ]*\)|[/=]?\[[{characters}!-;_]*\]"
    # After these, a hyphen, a slash or a dot starts no option, path or file name.
    punctuation = rf"""(?:</\w+>|[)\]”{CLOSE}]|[.,!?]")[-/]+|\.\.\.+|---+"""
    return f"{punctuation}|{_STANDS_ALONE}|(?:{start})(?:{joint}{part}|{brackets})*(?:://|/)?"


def _values(kinds: Collection[Kind], copying: Copying) -> str:
    sigils = "".join(sign for sign in "@#" if sign not in copying.letters) + "§"
    names = rf"\B[{sigils}][{LETTERS}{_OTHER_LETTERS}\w]+[{sigils}]?|^:[A-Za-z_]\w+"
    items = [_SYNTAX, names, r"\b[A-Z]:\\[\w\\.]*|\\[nrt]"]
    if "numbers" in kinds:
        items += [_TELEPHONE, _CODE_WORD, r"\d{1,20}(?:[A-Z]{1,3}|[gklm])$"]
    if "numbers" in kinds or "decimals" in kinds:
        items.append(quantities.amount_pattern(kinds))
    quantity = f"{_series(items)}(?:(?:{_unit(copying)}|{SPACE}?(?:[%‰€£¥]|°[CF]?))$)?"
    words = (rf"\b{re.escape(word)}\b" for word in sorted(copying.words, key=len, reverse=True))
    return "|".join([_STANDS_ALONE, ENTITY, QUOTED_CODE, *words, quantity])


def _series(items: list[str]) -> str:
    """Values that are joined, as in 10:30, %dx%d or 3 x 4, make one value."""
    item = f"(?:{'|'.join(items)})"
    return f"{item}(?:(?:[-:/–—~]|\\.\\.| ?[x×] ?)?{item})*"


def _unit(copying: Copying) -> str:
    units = [unit for unit in quantities.UNITS if unit not in copying.translated_units]
    return quantities.unit_pattern(units)
