"""Fits an approved translation to a source that differs only in its values, case or final mark."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable

import regex

from seq2rnn.text import coded
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.languages import base_language
from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.scripts import caseless, script_of
from seq2rnn.text.segment import Pair, Segment, Span
from seq2rnn.text.stages import casing, spans
from seq2rnn.text.stages.folding import plain_typography
from seq2rnn.text.words import WORD

_FINDER = SpanFinder(KINDS)
_NUMBER = lazy(regex.compile, r"(?<!%)[\d¼-¾⅐-⅞]++|(?<=%)\d++(?!\$)")
"""The position in a placeholder such as %2$s is no number."""
_BEFORE_A_UNIT = lazy(re.compile, r"[-−]?[\d.,]+(?=%$|\s\D+[23]?$)")
_HAS_TEXT = lazy(re.compile, r", ?(?:plural|select|choice)|\b(?:alt|title)=")
_KIND = lazy(re.compile, r"<[^\s>]*|, ?(?:plural|select|choice)")

_SHORT_WORD = 3
_WIDE = {".": "。", "?": "？", "!": "！", ":": "：", ",": "，"}
_DANDA = {".": "।"}
_MARKS_BY_SCRIPT = {
    **dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA"), _WIDE),
    **dict.fromkeys(("DEVANAGARI", "BENGALI", "GURMUKHI"), _DANDA),
    "ARABIC": {"?": "؟", ",": "،"},
    "ARMENIAN": {".": "։"},
    "ETHIOPIC": {".": "።"},
    "GREEK": {"?": ";"},
    "KHMER": {".": "។"},
    "MYANMAR": {".": "။"},
    "THAI": {".": ""},
}
_TO_LATIN = {y: x for marks in _MARKS_BY_SCRIPT.values() for x, y in marks.items() if y > "~"}
_FINAL_MARKS = "".join([*".?!:,… \xa0\u202f", *_TO_LATIN])


def loosely(text: str) -> str:
    """The text without what an exact match may differ in."""
    return caseless(plain_typography(text.rstrip(_FINAL_MARKS) or text))


def protect(text: str) -> Segment:
    """Languages differ in their units and in the space before %, so neither is part of a number."""
    matches = []
    for match in _FINDER.find(text):
        number = _BEFORE_A_UNIT.match(text, match.start, match.end)
        matches.append(spans.Match(*number.span(), Span(number[0])) if number else match)
    return spans.protect(Segment(text), matches)


def adapt(entry: Pair, text: str, language: str, localised: Callable[[Span], Span]) -> str | None:
    """None if the entry does not show for certain how the text is to be translated.

    Args:
        localised: writes a number that is filled in as the target's `language` does.
    """
    if plain_typography(entry.source) == plain_typography(text):
        return entry.target
    old, new, target = protect(entry.source), protect(text), protect(entry.target)
    if not _have_the_same_words(old.text, new.text):
        return None
    if old.spans != new.spans:
        # A number that only the target has may be converted from another, as kg is from lb.
        if Counter(_NUMBER.findall(entry.target)) - Counter(_NUMBER.findall(entry.source)):
            return None
        if not (filled := _with_values(target, old.spans, new.spans, localised)):
            return None
        target = filled
    for change in (_with_ending, _with_case):
        if not (changed := change(target, old.text, new.text, language)):
            return None
        target = changed
    pairs = coded.join(*(span.text for span in new.spans))
    return coded.with_pairs_like(spans.restore(target).text, pairs)


def _have_the_same_words(old: str, new: str) -> bool:
    """In a unit or an abbreviation, case makes another word, as in mW and MW, or us and US."""
    if loosely(old) != loosely(new):
        return False
    is_shouted = any(x.isupper() and sum(map(str.isalpha, x)) > _SHORT_WORD for x in (old, new))
    words = zip(WORD.findall(old), WORD.findall(new), strict=False)
    for pair in (pair for pair in words if plain_typography(pair[0]) != plain_typography(pair[1])):
        if not all(word.islower() or word.istitle() or word.isupper() for word in pair):
            return False
        if shouted := [word for word in pair if word.isupper() and len(word) > 1]:
            if len(shouted[0]) <= _SHORT_WORD and not is_shouted:
                return False
        elif pair[0][1:] != pair[1][1:]:
            return False
    return True


def _with_values(
    target: Segment, old: tuple[Span, ...], new: tuple[Span, ...], localised: Callable[[Span], Span]
) -> Segment | None:
    changes = [(before, after) for before, after in zip(old, new, strict=True) if before != after]
    if any(
        _kind(before) != _kind(after) or _HAS_TEXT.search(after.text) for before, after in changes
    ):
        return None
    replacements: dict[Span, deque[Span]] = defaultdict(deque)
    for before, after in zip(old, new, strict=True):
        replacements[before].append(localised(after))
    changed = {before for before, _ in changes}
    counts = Counter(target.spans)
    if any(counts[span] != len(replacements[span]) for span in changed):
        return None
    ambiguous = (x for x in changed if len(set(replacements[x])) > 1)
    if any(not (spans.is_unnumbered(x) or x.text.startswith("</")) for x in ambiguous):
        return None  # The translation of "2 of 2" does not show which number goes where.
    filled = [replacements[x].popleft() if x in changed else x for x in target.spans]
    positional = [span for span in new if spans.is_unnumbered(span)]
    if positional and positional != [span for span in filled if spans.is_unnumbered(span)]:
        return None
    return target._replace(spans=tuple(filled))


def _kind(span: Span) -> list[str]:
    """A tag can take the place only of one with its name. Numbers and placeholders are one kind."""
    return _KIND.findall(coded.as_written(span.text))


def _with_ending(target: Segment, old: str, new: str, language: str) -> Segment | None:
    """The target ends with the new source's mark, as its own language writes that."""
    old_marks, marks = _final_marks(old), _final_marks(new)
    if old_marks == marks:
        return target
    if "?" in old_marks and "?" not in marks:  # Its words are those of a question.
        return None if marks else target
    scripts = map(script_of, target.text)
    own_marks = next((_MARKS_BY_SCRIPT[x] for x in scripts if x in _MARKS_BY_SCRIPT), {})
    text = target.text.rstrip(_FINAL_MARKS + "".join(own_marks.values()))
    if not old_marks and target.text.endswith(".") and marks != ".":  # It is an abbreviation's.
        text += "."
    if base_language(language) == "es" and {"?", "!"} & set(old_marks + marks):
        if re.search("[.?!¿¡]", text[1:]):  # The mark does not belong to the whole text.
            return None
        text = "".join({"?": "¿", "!": "¡"}.get(x, "") for x in marks[::-1]) + text.lstrip("¿¡")
    if base_language(language) == "fr" and marks.startswith(("?", "!", ":")):
        text += "\xa0"
    written = marks if marks == "..." else "".join(own_marks.get(x, x) for x in marks)
    return target._replace(text=text + written)


def _final_marks(text: str) -> str:
    marks = text[len(text.rstrip(_FINAL_MARKS)) :]
    return "".join(_TO_LATIN.get(x, x) for x in marks if not x.isspace())


def _with_case(target: Segment, old: str, new: str, language: str) -> Segment | None:
    """Capitals are only added, since the target does not show which of its own must stay."""
    if old.isupper() != new.isupper() and sum(map(str.isalpha, new)) > 1:
        if new.isupper():
            return target._replace(text=casing.in_capitals(target.text, language))
        return None if target.text.isupper() else target
    if old[0].islower() and new[0].isupper():
        return target.edited(casing.first_capital(target.text, 0, language))
    return target
