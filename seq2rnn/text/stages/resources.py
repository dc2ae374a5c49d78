"""What a user brings to a translation besides the model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from seq2rnn.text.finder import find_kept
from seq2rnn.text.segment import Span
from seq2rnn.text.stages.glossary import Glossary, IsWord
from seq2rnn.text.stages.memory import TranslationMemory
from seq2rnn.text.stages.spans import Match, select, widen

_LINK_ADDRESS = regex.compile(r"\]\([^()]{0,500}\)")  # in Markdown


class Resources(NamedTuple):
    glossary: Glossary | None = None
    memory: TranslationMemory | None = None
    keep: Sequence[regex.Pattern[str]] = ()
    """The user's own patterns for text that is to be copied."""

    def look_up(self, text: str) -> str | None:
        """The approved translation, if there is one."""
        return self.memory.look_up(text) if self.memory else None

    def find_terms(self, text: str, found: list[Match], is_word: IsWord) -> list[Match]:
        """The glossary's terms, except those inside longer terms or inside the spans `found`."""
        terms = self.glossary.find(text, is_word) if self.glossary else ()
        kept = widen(self._find_kept(text), found, text)
        links = (Match(x.start(), x.end(), Span(x[0])) for x in _LINK_ADDRESS.finditer(text))
        return [x for x in select(kept, links, [*terms, *found]) if x.span.kind == "term"]

    def find_spans(self, text: str, found: list[Match], terms: Sequence[Match] = ()) -> list[Match]:
        """Adds the matches of `keep`, and the given terms, to the spans that were `found`."""
        if not (self.keep or terms):
            return found
        return select(widen(self._find_kept(text), found, text), terms, found)

    def _find_kept(self, text: str) -> Iterator[Match]:
        return (match for pattern in self.keep for match in find_kept(pattern, text))


NO_RESOURCES = Resources()
