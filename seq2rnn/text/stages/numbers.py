"""Writes a number such as 1,500.25 with the separators of the target language.

Only groups of three digits, written as the source language writes them, are sure to be a number.
So 2.5 stays as it is, since it may be a version or a time.
"""

import re
from functools import cached_property

from seq2rnn.text import coded
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.languages import base_language
from seq2rnn.text.lazy import lazy
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.quantities import CURRENCIES, SPACE
from seq2rnn.text.segment import Span
from seq2rnn.text.stages.spans import Match

CLDR_SEPARATORS = {
    ",.": "aa ab ak am an ar as bm bn bo ce co cu cy dv dz ee en fa fil ga gd gn gu gv ha he hi ig "
    "ja ki km kn ko kw la lg mg mi ml mn mr ms mt my nd ne ny oc om or os pa qu sa sd si sn so st "
    "sw ta te th ti tn ug ur wa yi yo yue zh zu es-419 es-MX es-PE es-US",
    ".,": "az bs ca da de el es eu fo fy hr id is it jv kl ku lb ln lo lu mk nl ps pt rn ro rw sc "
    "sg sl sr su tr vi wo",
    "\xa0,": "af ba be bg br cs cv et ff fi gl ht hu hy ka kk ky lt lv nn no pl ru se sk sq ss sv "
    "tg tk ts tt uk uz ve en-ZA fr-CA pt-PT",
    "\u202f,": "eo fr rm",
    "\xa0.": "to xh",
    "'.": "de-CH it-CH",
    "',": "fr-CH",
}
"""The languages that have each pair of separators: that of the groups, then that of the decimals.

Babel has all of CLDR, but it is too large for the light install.
"""
_BY_LANGUAGE = {x.lower(): pair for pair, codes in CLDR_SEPARATORS.items() for x in codes.split()}
_HAS_A_GROUP = lazy(re.compile, r"\d\D\d{3}")
_SEPARATOR = lazy(re.compile, rf"(?<=\d)(?:[.,']|{SPACE})(?=\d)")


def usual_separators(language: str) -> str:
    """They are blank for a language that the table lacks."""
    regional = _BY_LANGUAGE.get(language.lower().replace("_", "-"))
    return regional or _BY_LANGUAGE.get(base_language(language), "")


class NumberFormat:
    def __init__(self, profile: TextProfile, finder: SpanFinder) -> None:
        self.profile, self.finder = profile, finder

    @cached_property
    def separators(self) -> tuple[str, str]:
        """The source's and the target's, as the corpus writes them or else as CLDR does."""
        source, target = self.profile.copying.separators
        return (
            source or usual_separators(self.profile.source_language),
            target or usual_separators(self.profile.target_language),
        )

    @cached_property
    def pattern(self) -> str:
        """It matches a whole span that is such a number, or a range, with its sign and its unit."""
        group, decimal = tuple(self.separators[0])
        # A corpus may have its own style, such as 1 500 in English. Other text still has 1,500.
        usual = usual_separators(self.profile.source_language)
        signs = dict.fromkeys(group + (usual[0] if usual[1:] == decimal else ""))
        either = "|".join(SPACE if sign.isspace() else re.escape(sign) for sign in signs)
        groups = rf"(?:(?:{either})\d{{3}})+"
        if group == ".":  # An IP address has four groups.
            groups = r"(?:\.\d{3}){1,2}(?:\.000)*"
        number = rf"(?:[A-Z]{{0,2}}[{CURRENCIES}])?[1-9]\d{{0,2}}{groups}(?:[{decimal}]\d+)?"
        return rf"[-+−–±]?(?:(?:{number}|[{CURRENCIES}]?\d+)[-–])?{number}(?:[^\d.,:/]\D*[23]?)?"

    def find(self, text: str) -> list[Match]:
        """The finder's spans, with each number as the translation is to have it."""
        return [x._replace(span=self.localised(x.span)) for x in self.finder.find(text)]

    def localised(self, span: Span) -> Span:
        if not self._is_grouped(span.text):
            return span
        (_, old_decimal), (group, decimal) = map(tuple, self.separators)
        text = _SEPARATOR.sub(lambda x: decimal if x[0] == old_decimal else group, span.text)
        return Span(coded.carry(text, span.text))

    def _is_grouped(self, span: str) -> bool:
        if not (_HAS_A_GROUP.search(span) and all(self.separators)):
            return False
        return bool(re.fullmatch(self.pattern, span, re.ASCII)) and not self.finder.keeps(span)
