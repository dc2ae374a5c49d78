"""A translation memory: approved translations, which replace the model's or guide it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import regex

from seq2rnn.text import coded
from seq2rnn.text.cleaning import clean, clean_line
from seq2rnn.text.lazy import lazy
from seq2rnn.text.memory_index import Entry, MemoryIndex
from seq2rnn.text.scripts import UNSPACED, caseless
from seq2rnn.text.segment import GAP, Pair, Span
from seq2rnn.text.stages.adapting import adapt, loosely, protect
from seq2rnn.text.stages.folding import plain_typography, remove_invisible

MIN_SIMILARITY, MAX_NEAR_SIMILARITY = 0.4, 0.99
NEAR_MATCHES = 6
LONGEST_NEAR_MATCH = 1000
"""In characters. A longer text can only be an exact match."""

_STEM = lazy(
    regex.compile, rf"[{UNSPACED}]\p{{M}}*+|(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}]){{1,4}}|{GAP}"
)
"""Words are cut after every four letters, so that a word's forms have something in common."""
_SPAN_STEM = "¤"
"""All numbers and placeholders count as this one word."""


class MemoryMatch(NamedTuple):
    """An entry of the memory."""

    source: str
    target: str
    similarity: float
    """From 0 to 1: the share of two texts' words that both have, in order. 1 is an exact match."""


class TranslationMemory(NamedTuple):
    """Of several translations of one source, the commonest counts, and of equals the first."""

    indexes: Sequence[MemoryIndex]
    """An earlier one overrules the later ones. The first holds what `add` is given."""
    language: str
    localised: Callable[[Span], Span]
    """Writes a number that is filled in as the target's language does."""

    def add(self, pairs: Iterable[Sequence[str]]) -> None:
        """Each pair takes the place of all earlier ones for its source, from the next search on."""
        entries = {source_key(entry.source): entry for entry in map(entry_of, pairs)}
        for source in entries:
            self.withdraw(source)
        self.indexes[0].add(entries.values())

    def withdraw(self, source: str) -> None:
        """Takes back what `add` was given for this source."""
        added, source = self.indexes[0], source_key(source)
        for entry in added.with_text(loosely(source), source):
            if source_key(entry.source) == source:
                added.remove(loosely(source), entry.source)

    def over(self, other: "TranslationMemory | None") -> "TranslationMemory":
        return self._replace(indexes=[*self.indexes, *other.indexes]) if other else self

    def look_up(self, text: str) -> str | None:
        """The approved translation, with the text's own numbers, placeholders and final mark.

        It has line breaks only if the text has.
        """
        _, approved = self._find_exact(_cleaned(text))
        if not approved or "\n" in text.strip():
            return approved
        return coded.carry(approved.replace("\n", " "), approved)

    def exact_match(self, text: str) -> MemoryMatch | None:
        entry, _ = self._find_exact(_cleaned(text))
        return entry and MemoryMatch(*entry, 1.0)

    def near_matches(self, text: str) -> list[MemoryMatch]:
        """The entries whose sources are most like the text, best first.

        Placeholders alone make no match: "Move %s" is not like "Copy %d".
        """
        from rapidfuzz.distance import Indel

        if len(text) > LONGEST_NEAR_MATCH:
            return []
        stems = _stems(protect(_cleaned(text)).text)
        wanted, found = stems.split(), dict[str, MemoryMatch]()
        words = set(wanted) - {_SPAN_STEM}
        for index in filter(None, self.indexes):
            for source, target, others in index.sharing_terms(stems):
                if words.isdisjoint(others.split()):
                    continue
                similarity = min(
                    Indel.normalized_similarity(wanted, others.split()), MAX_NEAR_SIMILARITY
                )
                if similarity >= MIN_SIMILARITY and len(target) <= 3 * LONGEST_NEAR_MATCH:
                    found.setdefault(source, MemoryMatch(source, target, similarity))
        return sorted(found.values(), key=lambda match: -match.similarity)[:NEAR_MATCHES]

    def _find_exact(self, text: str) -> tuple[Pair, str] | tuple[None, None]:
        """The entry that differs least, and its translation as it fits the text."""
        indexes, key, plain = (
            list(filter(None, self.indexes)),
            loosely(text),
            plain_typography(text),
        )
        if not (indexes and text):
            return None, None

        def has_other_case(entry: Pair) -> bool:
            return plain_typography(entry.source)[: len(key)] != plain[: len(key)]

        def has_other_mark(entry: Pair) -> bool:
            return plain_typography(entry.source) != plain

        found = (sorted(index.with_text(key, text), key=has_other_mark) for index in indexes)
        entries = sorted(chain(*found), key=has_other_case)
        if (template := protect(text)).spans:
            entries += [x for index in indexes for x in index.with_template(loosely(template.text))]
        for entry in entries:
            if approved := adapt(entry, text, self.language, self.localised):
                return entry, approved
        return None, None


def entry_of(pair: Sequence[str]) -> Entry:
    source, target = _cleaned(pair[0]), "\n".join(map(clean_line, pair[1].strip().splitlines()))
    template = protect(source)
    stems = _stems(template.text) if len(source) <= 2 * LONGEST_NEAR_MATCH else ""
    template_key = loosely(template.text) if template.spans else ""
    return Entry(source, target, stems, loosely(source), template_key)


def source_key(source: str) -> str:
    """An added entry replaces those whose sources have the same key."""
    return plain_typography(_cleaned(source))


def _stems(template: str) -> str:
    return " ".join(_STEM.findall(caseless(template))).replace(GAP, _SPAN_STEM)


def _cleaned(text: str) -> str:
    return clean(coded.carry(remove_invisible(text), text))
