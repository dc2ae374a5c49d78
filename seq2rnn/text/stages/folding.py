"""Folds typography that means nothing into the form that the model knows. It has no inverse."""

import html
import re
import unicodedata
from functools import cache, cached_property

import regex

from seq2rnn.text.cleaning import SPACES, normalise, trim_spaces
from seq2rnn.text.lazy import lazy
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.scripts import UNSPACED, script_of
from seq2rnn.text.segment import GAP, Edit, Segment
from seq2rnn.text.words import ends_with_word

INVISIBLE = "[\xad\u034f\u061c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]"
_INVISIBLE = lazy(
    regex.compile,
    rf"""{INVISIBLE}
    | (?<![{UNSPACED}]) \u200b | (?<=\p{{Han}}) \u200b  # Khmer may separate words by it.
    # Persian, the Indic scripts and emoji need their joiners.
    | (?<=^|[\p{{Latin}}\p{{Cyrillic}}\p{{Greek}}\p{{Han}}\p{{P}}\p{{N}}\s]) [\u200c\u200d]++
    """,
    regex.VERBOSE,
)
_APOSTROPHES, _DOUBLE_QUOTES = "’‘‚‛", "“”„‟"
_LIGATURES_AND_WIDE_LETTERS = [
    *range(0xFB00, 0xFB07),
    *range(0xFF21, 0xFF3B),
    *range(0xFF41, 0xFF5B),
]
PLAIN_FORMS = {
    **dict.fromkeys(SPACES[1:], " "),
    **dict.fromkeys(_APOSTROPHES, "'"),
    **dict.fromkeys(_DOUBLE_QUOTES, '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES_AND_WIDE_LETTERS},
}
"""Training folds these, so that a model learns only one form of each."""
_TO_PLAIN_FORMS = str.maketrans(PLAIN_FORMS)
_SUBSTITUTES = {
    **dict.fromkeys("ʼ´`′", "'"),
    **dict.fromkeys("«»‹›″", '"'),
    **dict.fromkeys("–—―−", "-"),
    "\u200b": "",
    "\u200c": "",
    "\u200d": "",
}
"""These are folded only for a model that does not know them."""


def plain_typography(text: str) -> str:
    return text if text.isascii() else text.translate(_TO_PLAIN_FORMS)


def remove_invisible(line: str) -> str:
    """It comes before the other stages, so that no pattern has to allow for such characters."""
    return line if line.isascii() else normalise(_INVISIBLE.sub("", line))


def decode_entities(segment: Segment) -> Segment:
    """An entity that is part of a word, as in caf&eacute; or don&#39;t, is no span."""
    edits = []
    for offset, span in segment.gaps().items():
        character = html.unescape(span.text)
        after = segment.text[offset + 1 : offset + 2]
        is_in_word = ends_with_word(segment.text, offset) and after.isalpha()
        is_apostrophe = character in "'’" and is_in_word
        is_entity = span.text[0] == "&" and len(character) == 1
        if is_entity and (is_apostrophe or script_of(character) == "LATIN"):
            edits.append(Edit(offset, offset + 1, character))
    return segment.edited(edits)


class Typography:
    """The forms of characters that one model knows."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._folded = cache(self.fold_character)

    @cached_property
    def table(self) -> dict[str, str]:
        """The plain forms, except where the model learned a typographic form instead."""
        table, knows_better = dict(PLAIN_FORMS), self.lexicon.knows_better
        if knows_better("’", "'"):
            table |= dict.fromkeys(f"'{_APOSTROPHES}", "’")
            del table["’"]
        if knows_better("“", '"') and knows_better("”", '"'):
            table = {key: x for key, x in table.items() if key not in _DOUBLE_QUOTES}
        return table

    @cached_property
    def _unusual(self) -> re.Pattern[str]:
        usual = "".join((self.lexicon.characters - self.table.keys()) | {" "})
        return re.compile(f"[^{GAP}{re.escape(usual)}]")

    def fold(self, segment: Segment) -> Segment:
        matches = self._unusual.finditer(segment.text)
        edits = [Edit(*x.span(), new) for x in matches if (new := self._folded(x[0])) != x[0]]
        return trim_spaces(segment.edited(edits)) if edits else segment

    def fold_character(self, character: str) -> str:
        """An unknown character becomes the nearest known ones, if there are any."""
        if character in self.table:
            return self.table[character]
        if character in self.lexicon.characters:
            return character
        candidates = [_SUBSTITUTES.get(character, character)]
        if script_of(character) or unicodedata.category(character)[0] == "P":
            candidates.append(unicodedata.normalize("NFKC", character))
        return next((x for x in candidates if self.lexicon.characters.issuperset(x)), character)
