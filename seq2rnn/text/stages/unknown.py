"""Protects what the model has never seen: names, symbols and words in other scripts."""

import re
import unicodedata
from functools import cached_property

import regex

from seq2rnn.text.lazy import lazy
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.scripts import script_of
from seq2rnn.text.segment import GAP, Segment, Span
from seq2rnn.text.stages import spans
from seq2rnn.text.stages.names import find_names

_MARKS = lazy(regex.compile, r"[\p{M}\p{Lm}\u200c\u200d]*+")
CONNECTOR = lazy(re.compile, "[ '’-]?")
_COMMON_PUNCTUATION = """.,;:!?'"()-"""
"""These shape a sentence, so the model gets them even if it has hardly seen them."""


class UnknownWords:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @cached_property
    def _candidates(self) -> re.Pattern[str]:
        lexicon = self.lexicon
        known = (x for x in lexicon.characters if script_of(x) in (None, *lexicon.scripts))
        return re.compile(f"[^ {GAP}{re.escape(''.join(known) + _COMMON_PUNCTUATION)}]")

    def protect(self, segment: Segment) -> Segment:
        """Neighbours, such as a first name and a surname, make one span."""
        text = segment.text
        ranges = list(find_names(text, self.lexicon))
        for match in self._candidates.finditer(text):
            if self.copies(match[0]):
                ranges.append((match.start(), next(_MARKS.finditer(text, match.end())).end()))
        if not ranges:
            return segment
        found = spans.select(spans.Match(a, b, Span(text[a:b], "word")) for a, b in ranges)
        return spans.merge(spans.protect(segment, found), CONNECTOR, lambda x: x.kind == "word")

    def copies(self, character: str) -> bool:
        """A rare letter of a known script is part of a word that the model may still translate."""
        if not self._candidates.match(character):
            return False
        if script := script_of(character):
            return script not in self.lexicon.scripts
        return unicodedata.category(character)[0] in "SPN"  # Symbols, punctuation and numbers.
