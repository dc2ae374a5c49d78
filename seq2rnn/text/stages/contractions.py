"""Spells English contractions out, for a model that has learned from formal text.

Such a model reads "won't" as the past of "win", and drops the negation of "isn't".
"""

import re

from seq2rnn.text.languages import base_language
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.segment import Edit, Segment

_CONTRACTIONS = {
    "([Ww])on't": r"\1ill not",
    "([Ss])han't": r"\1hall not",
    "([Cc])an't": r"\1annot",
    "([A-Za-z]{1,5}[odset])n't": r"\1 not",
    "([Ii]t|[Hh]e|[Ss]he|[TtWw]hat|[Tt]here|[Hh]ere|[Ww]ho)'s": r"\1 is",
    "([Ll]et)'s": r"\1 us",
    "([Ii])'m": r"\1 am",
    "([A-Za-z]{1,12})'re": r"\1 are",
    "([A-Za-z]{1,12})'ve": r"\1 have",
    "([A-Za-z]{1,12})'ll": r"\1 will",
}
"""There is no "I'd", since it means "I had" as often as "I would"."""
FULL_FORMS = {
    r"\b" + in_case(short).replace("'", "['’]") + r"\b": in_case(full)
    for short, full in _CONTRACTIONS.items()
    for in_case in (str, str.upper)
}
"""The same as whole words, and in capitals too. Python and RE2 read these patterns alike."""
_STEMS = ("doesn", "didn", "isn")


def are_unfamiliar(language: str, lexicon: Lexicon) -> bool:
    """Where contractions are common, the tokenizer has a piece for one of their stems."""
    is_english = base_language(language) == "en" and lexicon.knows("not")
    return is_english and not any(map(lexicon.is_one_piece, _STEMS))


def may_have(text: str) -> bool:
    return "'" in text or "’" in text


def spell_out(segment: Segment) -> Segment:
    for pattern, full_form in FULL_FORMS.items():
        found = re.finditer(pattern, segment.text, re.ASCII)
        segment = segment.edited([Edit(*x.span(), x.expand(full_form)) for x in found])
    return segment
