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
from seq2rnn.text.lazy import lazy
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

_SYMBOLS = rf"#%+=>@\\^{{|}}§°±²³¹×÷‰⁰-₎∀-⋿{CURRENCIES}"
"""No word has one of these. Emoji and arrows are left out, as they may stand between words."""
_OTHER_LETTERS = "\u0530-\u1dff\u3040-\ud7af"


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_STANDS_ALONE = _any(
    rf"\b(?:[A-Z]{{1,2}}|[a-z]|[ck]m)(?:(?:{FOOTNOTE})[A-Z]{{0,3}})+",  # H<sub>2</sub>O
    TAGS,
    "<<[^<>]+>>|<[^<> \x00-\x12]+>|<+[=-]?",
)
"""What is a stretch by itself, even with no space around it."""

_OPERATORS = r"=+*^_<>\\"
_FORMULA_START = rf"[^$\s\xa0.,;:)\d]|\d[^${_OPERATORS}]*[{_OPERATORS}]"
"""A dollar sign before a digit starts a price, unless an operator follows."""

_SYNTAX = _any(
    f"{KEPT_START}[^{KEPT_END}]+{KEPT_END}",
    rf"""\B\$\$?(?:{_FORMULA_START})[^$]*[^$\s\xa0("'\[]\$\$?\B""",  # $2x + y$
    r"\\\((?:[^\\]|\\[^()])+\\\)|\\\([^()]+\)",  # \(a + b\), and Swift's \(name)
    r"\[[#*]?[\w.-]{0,60}\]_\b",  # reStructuredText's [1]_
    BBCODE,
    *(rf"\B{x}{{2}}[A-Za-z_][\w .-]*\w{x}{{2}}\B" for x in "%#@:"),  # %%first name%%
    r"\B(?::[a-z\d_+-]{2,}:|&\w{2,}&|-[a-z]\w{2,}-|\(\([\w.]+\)\))\B",  # :smile:
    r"\B&\d\b",
    PLACEHOLDER,
)
_TELEPHONE = _any(
    r"\B\+\d{1,3}(?:[ -]\(?\d+\)?){2,}",  # +44 20 7946 0000
    r"\B\(\d{2,5}\) ?\d{3,9}[ -]\d+",  # (555) 123-4567
    r"\b(?:0\d{1,5}|\d{4})(?: \d{2,}){2,}",  # 020 7946 0000
)
_GROUPED_CODE = r"\b[A-Z]{1,4}\d[A-Z\d]?(?: [A-Z]{4})? \d[A-Z\d]{2,3}(?: \d{2,4})*\b"  # SW1A 1AA
"""These three are the values that may hold spaces, and so have to be known before a line is cut."""

_CODE_WORD = _any(
    r"\b[\da-f]{8}(?:-[\da-f]+){4}",  # a UUID
    r"\b(?:[A-Za-z]{0,20}[A-Z][-.]|[A-Za-z]{1,20})\d[A-Za-z\d]*",  # B-204, MP3
    r"\b\d{1,20}(?:[eE]-|[A-Za-z]{1,9})\d[A-Za-z\d]*|\b0x\w+",  # 4x4, 1e-5
)

_IN_A_WORD = f"[{LETTERS}{VALUE}]"
_ODD = _any(
    rf"""[^{LETTERS}{VALUE}{SPACES}!"&'’()*,./:;?\[\]_~”{CLOSE}-]""",  # any symbol
    rf"{_IN_A_WORD}(?:_+|~){_IN_A_WORD}|[A-Z{VALUE}]\*{_IN_A_WORD}",  # max_size
    rf"^[a-z][^*:]*(?:\*{_IN_A_WORD}|:[a-z])|:[^ ]*:",  # xml:lang, but not Schüler:innen
    rf"\(\)|\[\]|[a-z][A-Z][a-z]*\(|\({VALUE},|[A-Z]\){VALUE}|{VALUE}\({VALUE}",  # main(), 12(3)
    rf"(?:[A-Z][-/]|^[a-z]/){VALUE}|{VALUE}/[A-Z]+$",  # ABC-DEF-12, f/2.8, 2016/679/EU
    r"[A-Za-z]{2}\.[a-z]|[^.]\.[a-z]{3}|\.[a-z]+/",  # notes.pdf, but not e.g. or p.ex.
    r"[A-Za-z]{3}\.[A-Z]{2}|[a-z]\.[A-Z][a-z]+[A-Z]",  # os.PathLike, but not "the end.The start"
    rf"{VALUE}\.[a-z{VALUE}]",  # {name}.js
    rf"^\.?\.?/.|//|{_IN_A_WORD}/$|^[~*]",  # /usr, docs/, *.po
    rf"^--[^-]|^[-.](?:[a-z{VALUE}]|[A-Z](?:[A-Z,]|$))",  # --all, -x, .NET, but not -Yes
    r"[A-Z]&[A-Z](?:[A-Z]|$)|[A-Z]{2}-[A-Z]$|^[a-z]{2}-[A-Z]{2}$",  # AT&T, USB-C, en-US
)
"""Finds a symbol, or punctuation at a place where prose has none, once values are `VALUE`."""

SIGN = lazy(
    re.compile,
    rf"[\d{_SYMBOLS}&(*/:<\[_`~{VALUE}{NOTE}{KEPT_START}]"
    r"|\.[A-Za-z]|-[A-Z]{1,2}\b|-(?<![a-z]-)\S",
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
    sign_after = f"{SPACE}(?:{PLACEHOLDER}|[%‰°€£¥])"  # 5 %, unless that starts a placeholder
    amount = f"{quantities.amount_pattern(KINDS)}(?:{sign_after})?"
    part = _any(
        _GROUPED_CODE,
        f"[{LETTERS}]+",
        ENTITY,
        QUOTED_CODE,
        rf"{_series(_SYNTAX, _TELEPHONE, amount)}(?:{_unit(copying)}\b)?",
        """="[^"<]*"|='[^'<]*'""",  # key="two words"
        f"[@#][{_OTHER_LETTERS}]+",
        f"[{characters}]",
    )
    option_or_path = r"(?:-\w, )?--|[-/.]|(?:\.\.?/|~/){1,5}\.?|(?:\*\*/)?\*\."
    first = _any(f"(?:{option_or_path})??{part}", ":[A-Za-z_]{2}")
    further = _any(
        rf"""(?:[-!&'’*,./:;?_~]*?|`|"-){part}""",  # Punctuation counts only between two parts,
        rf"_?\([{characters}!-'*-;?_ ]*\)|[/=]?\[[{characters}!-;_]*\]",  # and brackets in pairs.
    )
    # After these, a hyphen, a slash or a dot starts no option, path or file name.
    punctuation = rf"""(?:</\w+>|[)\]”{CLOSE}]|[.,!?]")[-/]+|\.\.\.+|---+"""
    return _any(punctuation, _STANDS_ALONE, f"{first}{further}*(?:://|/)?")


def _values(kinds: Collection[Kind], copying: Copying) -> str:
    signs = "".join(sign for sign in "@#" if sign not in copying.letters) + "§"
    items = [
        _SYNTAX,
        rf"\B[{signs}][{LETTERS}{_OTHER_LETTERS}\w]+[{signs}]?|^:[A-Za-z_]\w+",  # @anna, #NAME#
        r"\b[A-Z]:\\[\w\\.]*|\\[nrt]",  # an escape, unless it is part of C:\new
    ]
    if "numbers" in kinds:
        items += [_TELEPHONE, _GROUPED_CODE, _CODE_WORD]
    if "numbers" in kinds or "decimals" in kinds:
        items.append(quantities.amount_pattern(kinds))
    unit = _any(_unit(copying), f"{SPACE}?(?:[%‰€£¥]|°[CF]?)")
    words = (rf"\b{re.escape(word)}\b" for word in sorted(copying.words, key=len, reverse=True))
    return _any(_STANDS_ALONE, ENTITY, QUOTED_CODE, *words, f"{_series(*items)}(?:{unit}$)?")


def _series(*items: str) -> str:
    """Values that are joined, as in 10:30, %dx%d or 3 x 4, make one value."""
    item = _any(*items)
    return rf"{item}(?:(?:[-:/–—~]|\.\.| ?[x×] ?)?{item})*"


def _unit(copying: Copying) -> str:
    units = [unit for unit in quantities.UNITS if unit not in copying.translated_units]
    return quantities.unit_pattern(units)
