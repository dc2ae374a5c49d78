"""gettext's plural forms: those that a header states, and those that a language usually has."""

import gettext
import re
from collections.abc import Sequence
from typing import NamedTuple

from seq2rnn.text.languages import base_language

MAX_FORMS = 10
DEFAULT = "nplurals=2; plural=(n != 1);"

_FEW = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"
RULES = {
    "0": "bm bo dz id ig ii ja jv kea km ko lkt lo ms my sah sg su th to vi wo yo yue zh",
    "n != 1": (
        "af ast az bg ca chr da de ee el en eo es et eu fi fo fur fy gl ha haw he hu ia it ka kk "
        "kl ku ky lb lg ml mn mr nb nd ne nl nn no nr ny om or os pap ps pt rm sc sd sn so sq ss "
        "st sv sw ta te tk tn tr ts ug ur uz ve xh yi"
    ),
    "n > 1": "ak am as bn fa ff fil fr gu hi hy kab kn ln mg nso oc pa pt-BR si ti tl wa zu",
    "n%10!=1 || n%100==11": "is mk",
    f"n%10==1 && n%100!=11 ? 0 : {_FEW} ? 1 : 2": "be bs hr ru sr uk",
    f"n==1 ? 0 : {_FEW} ? 1 : 2": "pl",
    "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2": "cs sk",
    "n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2": "lt",
    "n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2": "lv",
    "n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2": "ro",
    "n==1 ? 0 : n==2 ? 1 : 2": "iu sat se sma smj smn sms",
    "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3": "dsb hsb sl",
    "n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3": "gd",
    "n==1 ? 0 : n==0 || (n%100>1 && n%100<11) ? 1 : n%100>10 && n%100<20 ? 2 : 3": "mt",
    "n==1 ? 0 : n==2 ? 1 : n>2 && n<7 ? 2 : n>6 && n<11 ? 3 : 4": "ga",
    "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n==3 ? 3 : n==6 ? 4 : 5": "cy",
    "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5": "ar",
}
"""Babel has such a table, but its data would add 37 MB to the light install. It also gives Spanish
and French a third form, for millions. A test compares these rules with Babel's."""
_HEADER = re.compile(r"nplurals\s*=\s*(\d{1,3})\s*;\s*plural\s*=([^;]+)")
_NUMBERS = range(200)
_FEW_NUMBERS = 2


class PluralForms(NamedTuple):
    number: int
    singular: int
    """The form that 1 takes."""
    singular_is_shared: bool
    """Whether many other numbers take it too, as 21 and 31 do in Russian."""
    plurals: Sequence[int]
    """The forms that many numbers take. The singular is among them only if there is no other."""


def parse(header: str) -> PluralForms | None:
    """None for a value of `Plural-Forms` that is not valid, such as a template's."""
    if not (match := _HEADER.search(header)):
        return None
    try:
        forms = list(map(gettext.c2py(match[2].strip()), _NUMBERS))
    except (ValueError, SyntaxError, ZeroDivisionError):
        return None
    if not all(0 <= form < int(match[1]) <= MAX_FORMS for form in forms):
        return None
    common = [form for form in range(int(match[1])) if forms.count(form) > _FEW_NUMBERS]
    others = [form for form in common if form != forms[1]]
    return PluralForms(int(match[1]), forms[1], forms[1] in common, others or common)


def usual_header(tag: str) -> str | None:
    """The value of `Plural-Forms` for a language, if it is known."""
    for code in (tag.replace("_", "-"), base_language(re.split("[-_.@]", tag)[0])):
        for rule, languages in RULES.items():
            if code in languages.split():
                number = max(map(gettext.c2py(rule), _NUMBERS)) + 1
                expression = f"({rule})" if number > 1 else rule
                return f"nplurals={number}; plural={expression};"
    return None
