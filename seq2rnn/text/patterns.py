"""Patterns for text that is copied, not translated.

They mean the same to Python's `re` with the flag ASCII and to RE2, which applies them inside an
export. So they use no look-around, and they spell out their characters. A repetition either is
bounded or stops at the character that starts its pattern, so that a search takes linear time.
"""

import re
from collections.abc import Collection
from functools import cache
from typing import Literal, get_args

from seq2rnn.text.coded import NOTE, VALUE
from seq2rnn.text.placeholders import PLACEHOLDER

Kind = Literal["emails", "urls", "decimals", "numbers"]
"""The kinds of literal, which a corpus may copy or rewrite. Code and markup are always copied."""
KINDS: tuple[Kind, ...] = get_args(Kind)

SLOTS = "\x01\x02\x03\x04\x05\x06\x07\x08"
"""What the model sees in place of a span. Every tokenizer has a byte piece for each."""
FINAL_MARKS = '[.!?。！？।؟"“”»]{0,4}$'
"""What stays behind a span that is appended to a translation."""
AFTER_THE_END = f'([.!?。！？।؟]["“”»]?)(?: ?[{SLOTS}])+[.!?。]?$'
"""A sentence's final marks, and slots for which the model found no place before them."""
NEIGHBOURS = f"([{SLOTS}])([{SLOTS}])"
"""Two slots that a space must separate, or 5 and 10 would read as 510."""

_LETTER = "A-Za-z0-9\xc0-\u052f\u1e00-\u1eff"  # Latin, Greek and Cyrillic
_INNER, _LAST = rf"[{_LETTER}!#-'*-;=?@\[\]_~]", f"[{_LETTER}#%&+/=_~-]"
_BRACKETED = rf"\({_INNER}*\)|\{{\{{?[\w.:]*\}}\}}?"
_REST = f"(?:{_INNER}|{_BRACKETED})*(?:{_LAST}|{_BRACKETED})"
_LABEL = f"[{_LETTER}-]{{1,63}}"
# Shorter labels would take in abbreviations, such as the French p.ex.
_NAME = rf"(?:{_LABEL}\.){{0,3}}[{_LETTER}-]{{3,63}}\."
# A domain that is also a common word, as in "by a lake.it is raining", counts only with a path.
_TOP_LEVEL = (
    "com org net edu gov info app dev io ai eu uk de fr ch nl pl ru ua cz sk hu ro fi dk pt gr tr "
    "br mx ca au nz cn jp kr tw vn ng za ke tv ly"
)
_EMAIL = rf"[{_LETTER}][{_LETTER}.'_%+-]{{0,63}}@{_LABEL}(?:\.{_LABEL})+"
_URL = (
    rf"(?:[A-Za-z]{{2,8}}://|\b[Ww]{{3}}\.){_REST}|{_NAME}[a-z][a-z]/{_REST}"
    rf"|{_NAME}(?:co\.[a-z][a-z]|{'|'.join(_TOP_LEVEL.split())})\b(?:[/:?#]{_REST})?"
)

TAG = r"""</?[A-Za-z0-9][\w:.-]{0,60}(?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*)?/?>"""
FOOTNOTE = "<sup>[^< ]{1,12}</sup>|<sub>[^< ]{1,12}</sub>|" + NOTE
_MARKUP = [
    FOOTNOTE,
    "|".join(f"<{name}>[^<]+</{name}>" for name in ("code", "kbd", "samp", "var")),
    TAG,
    "<!--[^<>]*-->|<[%?][^<>]+[%?]>",
    r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[Xx]\w{1,6});",
    # Some languages write a letter as a backtick, which then has a word after it.
    r"(?::[a-z:]{1,20}:)?(?:``[^`]+``|`[^`]+`\B)",
]
MARKUP = "|".join(_MARKUP)
BBCODE = r"\[/?(?:[bius]|url|color|size|quote|code|img)(?:=[^\[\]]+)?\]"
_EXTENSIONS = (
    "txt md rst pdf docx? xlsx? pptx? od[tsp] rtf epub csv tsv json xml ya?ml toml ini cfg conf "
    "log lock html? css [jt]sx? py rb rs php java cpp sh bat exe dll sql db pot? tmx tbx xli?ff? "
    "srt zip tar gz 7z rar iso dmg apk png jpe?g gif svg webp tiff? bmp ico mp[34] wav ogg avi "
    "mov mkv cs kt swift vue"
)
_EXTENSION = rf"\.(?i:{'|'.join(_EXTENSIONS.split())})\b"
# Placeholders that are joined, as in %H:%M, {host}:80 or {name}.pdf, make one value.
_JOINED = rf"{PLACEHOLDER}(?:[:./x×@-]{PLACEHOLDER}|:\d+)*(?:{_EXTENSION})?"
CODE = "|".join([MARKUP, BBCODE, _JOINED])
"""Markup and placeholders, which a translation may never invent."""

_WORD_CHARACTER = (
    "[^\x00-/:-@\\[-^`{-\xbf\u2000-\u2bff\u3000-\u303f\uff00-\uff20\U0001f000-\U0001faff]"
)
_IDENTIFIERS = [
    rf"\B[@#](?:[{_LETTER}_]+|{_WORD_CHARACTER}+)(?:[.@-]\w+)*",
    r"(?:\B(?:~|\.\.?)?/|\b[A-Z]:\\)[\w.-]{0,99}\w(?:[/\\][\w.-]{0,99}\w)+/?",
    rf"(?:[{_LETTER}_][{_LETTER}_./\\-]{{0,99}}|\B\*?){_EXTENSION}|\b\w{{3,60}}\.[ch]\b",
    rf"\b(?:[A-Z]{{1,2}}|[a-z]|[ck]m)(?:(?:{FOOTNOTE})[A-Z]{{0,3}})+",  # H<sub>2</sub>O
    r"\b[A-Za-z][A-Za-z0-9]{0,60}(?:[_.][A-Za-z0-9]{1,60}){0,9}_[A-Za-z0-9]+(?:[_.][A-Za-z0-9]+)*",
    # These are dotted names such as http.HTTPServer, and commands such as ./configure.
    r"\b[A-Za-z]{2,40}(?:\.[a-z]{2,40}){0,9}\.[A-Za-z][a-z]{0,30}[A-Z]{1,30}[a-z]\w*",
    r"\B\.\.?/[\w.-]{0,99}\w",
    r"\B(?:-[A-Za-z], )?--[a-z][\w-]*(?:=[\w-]+|\[=[\w-]+\])?",
    r"\b__[a-z][A-Za-z]*__\b|\\[nrt]|\b(?:Ctrl|Alt|Shift|Cmd)(?:\+\w+)+",
]

_CURRENCY = "[$¢£¥฿₠-₿]"
_UNITS = "[kcmn]?m[23²³]?|[km]?g|m?l|[kMGT]i?[Bb]|[kMG]?Hz|[kM]?Wh?|mph|km/h|ft|lbs?|oz|ms|px|pt"
_AFTER_NUMBER = (
    r"%(?:\(\w+\)|\d\$)?[sd]\b|%%|"  # These are a placeholder and an escaped percent sign.
    "[\xa0\u202f]?[%‰٪％]|[ \xa0\u202f]?(?:[€£¥]\\B|°[CF]?)|\\$\\B|[¼-¾⅐-⅞]|\ufe0f?\u20e3"
    rf"|(?:{_UNITS}|[A-Z]{{1,3}})\b"
)

SIGN = re.compile(rf"[\d@%{{$<&#+_`\[\\/:{VALUE}{NOTE}]|\.[A-Za-z]|--|[Ww]{{3}}\.")
"""Every match of the patterns has one of these, and most lines have none."""


def bare_pattern(kind: Kind) -> str:
    """One kind of literal. A number comes without its sign and its unit."""
    digit = _digit()
    grouped = f"{digit}{{1,3}}(?:[ \xa0\u202f]{digit}{{3}})+\\b(?:[.,]{digit}+)?"
    decimal = f"{digit}{{1,40}}(?:[.,٫٬．]{digit}+)+|{grouped}"
    return {"emails": _EMAIL, "urls": _URL, "decimals": decimal, "numbers": f"{digit}+"}[kind]


def span_pattern(kinds: Collection[Kind]) -> str:
    """All that a model copies, if it copies these kinds of literal."""
    if not kinds:
        return ""
    parts = [CODE, *(bare_pattern(x) for x in ("emails", "urls") if x in kinds), *_IDENTIFIERS]
    if "numbers" in kinds:
        parts.append(r"\B\+\d{1,3}(?:[ -]\(?\d+\)?){2,}")  # a telephone number
        parts.append(r"\b(?:[A-Za-z]{1,20}|\d{1,20}[a-z]{1,9})\d[A-Za-z0-9]*(?:\.\d+)*")  # MP3
    if number := "|".join(bare_pattern(x) for x in ("decimals", "numbers") if x in kinds):
        amount = rf"(?:\b[A-Z]{{1,2}}\$|{_CURRENCY}[-−]?)?(?:\B\.)?(?:{number})(?:{_AFTER_NUMBER})?"
        parts.append(rf"(?:\B[-+−±])?{amount}(?:[:/–—×~-]{amount})*")
    return "|".join(parts)


@cache
def _digit() -> str:
    """A digit of any script."""
    zeros = (x for x in map(chr, range(0x1F000)) if x.isdecimal() and int(x) == 0)
    return "[" + "".join(f"{zero}-{chr(ord(zero) + 9)}" for zero in zeros) + "]"
