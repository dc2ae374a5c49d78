"""A translation memory: approved translations, which take the place of the model's."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable

import regex

from seq2rnn.text import coded
from seq2rnn.text.cleaning import clean, clean_line
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.segment import Pair, Segment, Span
from seq2rnn.text.stages import spans
from seq2rnn.text.stages.folding import plain_typography, remove_invisible

_FINDER = SpanFinder(KINDS)
_MAX_CANDIDATES = 20
_NUMBER = regex.compile(r"(?<!%)[\d¼-¾⅐-⅞]++|(?<=%)\d++(?!\$)")
"""The position in a placeholder such as %2$s is no number."""
_BEFORE_A_UNIT = re.compile(r"[-−]?[\d.,]+(?=%$|\s\D+[23]?$)")
_HAS_TEXT = re.compile(r", ?(?:plural|select|choice)|\b(?:alt|title)=")
_KIND = re.compile(r"<[^\s>]*|, ?(?:plural|select|choice)")


class TranslationMemory:
    """Of several translations of one source, the commonest counts, and of equals the first.

    Args:
        localised: writes a number that is filled in as the target language does.
    """

    def __init__(self, entries: Iterable[Pair], localised: Callable[[Span], Span]) -> None:
        self._localised = localised
        self._exact: dict[str, str] = {}
        self._templates: dict[str, list[tuple[Segment, str]]] = defaultdict(list)
        counts = Counter((_key(source), _clean_lines(target)) for source, target in entries)
        for (source, target), _ in counts.most_common():
            self._exact.setdefault(source, target)
            # A number that only the target has may be converted from another, as kg is from lb.
            other_numbers = Counter(_NUMBER.findall(target)) - Counter(_NUMBER.findall(source))
            if (template := _template(source)).spans and not other_numbers:
                self._templates[template.text].append((template, target))
        for source, target in list(self._exact.items()):
            self._exact.setdefault(plain_typography(source), target)

    def look_up(self, text: str) -> str | None:
        """If a source differs only in its numbers or placeholders, its translation gets those.

        The translation has line breaks only if the text has.
        """
        approved = self._find(_key(text))
        if not approved or "\n" in text.strip():
            return approved
        return coded.carry(approved.replace("\n", " "), approved)

    def _find(self, text: str) -> str | None:
        if approved := self._exact.get(text) or self._exact.get(plain_typography(text)):
            return approved
        new = _template(text)
        for old, target in self._templates.get(new.text, [])[:_MAX_CANDIDATES]:
            if adapted := _adapted(target, old.spans, new.spans, self._localised):
                return adapted
        return None


def _adapted(
    target: str, old: tuple[Span, ...], new: tuple[Span, ...], localised: Callable[[Span], Span]
) -> str | None:
    """None if the target does not show for certain where each of the new spans goes."""
    changes = [(before, after) for before, after in zip(old, new, strict=True) if before != after]
    if any(
        _kind(before) != _kind(after) or _HAS_TEXT.search(after.text) for before, after in changes
    ):
        return None
    translation = _protect(target)
    replacements: dict[Span, deque[Span]] = defaultdict(deque)
    for before, after in zip(old, new, strict=True):
        replacements[before].append(localised(after))
    changed = {before for before, _ in changes}
    counts = Counter(translation.spans)
    if any(counts[span] != len(replacements[span]) for span in changed):
        return None
    ambiguous = (x for x in changed if len(set(replacements[x])) > 1)
    if any(not (spans.is_unnumbered(x) or x.text.startswith("</")) for x in ambiguous):
        return None  # The translation of "2 of 2" does not show which number goes where.
    filled = [replacements[x].popleft() if x in changed else x for x in translation.spans]
    positional = [span for span in new if spans.is_unnumbered(span)]
    if positional and positional != [span for span in filled if spans.is_unnumbered(span)]:
        return None
    adapted = spans.restore(translation._replace(spans=tuple(filled))).text
    return coded.with_pairs_like(adapted, coded.join(*(span.text for span in new)))


def _kind(span: Span) -> list[str]:
    """A tag can take the place only of one with its name. Numbers and placeholders are one kind."""
    return _KIND.findall(coded.as_written(span.text))


def _protect(text: str) -> Segment:
    """Languages differ in their units and in the space before %, so neither is part of a number."""
    matches = []
    for match in _FINDER.find(text):
        number = _BEFORE_A_UNIT.match(text, match.start, match.end)
        matches.append(spans.Match(*number.span(), Span(number[0])) if number else match)
    return spans.protect(Segment(text), matches)


def _clean_lines(text: str) -> str:
    return "\n".join(map(clean_line, text.strip().splitlines()))


def _template(text: str) -> Segment:
    template = _protect(text)
    return template._replace(text=plain_typography(template.text))


def _key(text: str) -> str:
    return clean(coded.carry(remove_invisible(text), text))
