"""Patterns for numbers and their units. They follow the rules that `patterns` states."""

from collections.abc import Collection
from functools import cache

from seq2rnn.text.patterns import Kind

CURRENCIES = "$¢£¥฿₠-₿"
"""For a character class."""
SPACE = "[ \xa0\u2009\u202f]"
"""What stands between groups of digits, or before a unit."""

_PREFIXES = ["", *"nµμmcdhkKMGT"]
_WITH_PREFIXES = "m g l L s Hz W Wh V Ah Pa J N B iB b bit bps Ω mol cal eV"
_OTHER_UNITS = "µA mA kA h t K min mph rpm ppm fps dpi ft lb lbs oz px pt psi EUR USD GBP CHF JPY"
UNITS = (*(x + unit for unit in _WITH_PREFIXES.split() for x in _PREFIXES), *_OTHER_UNITS.split())
"""A model may know these as words, or by chance. Any unit that it does not know is copied too."""


@cache
def digits() -> str:
    """For a character class: the digits of every script."""
    zeros = (x for x in map(chr, range(0x1F000)) if x.isdecimal() and int(x) == 0)
    return "".join(f"{zero}-{chr(ord(zero) + 9)}" for zero in zeros)


def decimal_pattern(only_grouped: bool = False) -> str:
    """A number with separators. A grouped one is like 1,500 or 1.2.3, and not like 2.5."""
    digit, separator = f"[{digits()}]", "[.,'’٫٬．]"
    spaced = rf"{digit}{{1,3}}(?:{SPACE}{digit}{{3}})+\b(?:[.,]{digit}+)?"
    rest = f"(?:{separator}{digit}+){{2,}}|{separator}{digit}{{3}}\\b"
    if not only_grouped:
        rest = f"(?:{separator}{digit}+)+"
    return f"{digit}{{1,40}}(?:{rest})|{spaced}"


def amount_pattern(kinds: Collection[Kind]) -> str:
    """A number of these kinds with the signs that touch it, as in -$5 or 20%."""
    number = decimal_pattern(only_grouped="decimals" not in kinds)
    if "numbers" in kinds:
        number += f"|[{digits()}]+"
    before = rf"(?:\B[-+−–±])?(?:\b[A-Z]{{1,2}}\$|[{CURRENCIES}][-−]?)?(?:\B\.)?"
    # The percent sign in 404%s starts a placeholder, and the one in German's 100%ig does not.
    sign = r"%(?:\(\w+\)|\d\$)?[sd]\b|%%|[%‰٪％′″]|\$\B|" + f"{SPACE}?[¼-¾⅐-⅞]|\ufe0f?\u20e3"
    letters = "(?:[A-Z]{1,3}|[a-dgklmx])$"  # as in 14B and 1.2M, but not the ending in 3rd
    return f"{before}(?:{number})(?:{sign}|{letters})?"


def unit_pattern(units: Collection[str]) -> str:
    """A unit with the space before it. One letter needs the space, or it may be an ending."""
    letters = "|".join(unit for unit in units if len(unit) == 1)
    others = "|".join(unit for unit in units if len(unit) > 1)
    return rf"(?:{SPACE}(?:{letters})|{SPACE}?(?:{others}))(?:[23]|[/·]\w{{1,3}})?"
