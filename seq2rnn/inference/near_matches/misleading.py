"""Notices where a near match may have passed its own meaning on to a translation."""

from collections import Counter
from collections.abc import Sequence

from seq2rnn.inference.coverage import CoverageCheck
from seq2rnn.inference.near_matches.aligning import MEANINGFUL, words_of
from seq2rnn.inference.near_matches.voting import NearMatch, lessons_of
from seq2rnn.text.scripts import caseless

CLOSE = 0.5
"""Only a match that is this similar is expected to differ in a few words that can be checked."""
MIN_WORDS_TO_QUOTE = 4


def may_be_misled(
    source: str, translation: str, matches: Sequence[NearMatch], check: CoverageCheck | None
) -> bool:
    """The texts are those that the model reads and writes. The best match comes first."""
    read, written = words_of(source), _without_marks(words_of(translation))
    for guide, similarity, _ in matches:
        old, approved = guide.source_words, _without_marks(guide.target_words)
        is_quoted = len(written) >= MIN_WORDS_TO_QUOTE and _is_run_of(written, approved)
        if is_quoted and not _is_run_of(read, old):
            return True
        if similarity >= CLOSE and _changes(old, read) - _changes(approved, written):
            return True
    if not check or matches[0].similarity < CLOSE:
        return False
    guide, lessons = matches[0].guide, lessons_of(matches)
    gained = _beyond(translation, guide.target_words)
    removed = list(Counter(guide.source_words) - Counter(read))
    added = _beyond(source, guide.source_words)
    return not all(check.is_translated(word, gained, removed, lessons) for word in added)


def _changes(old: list[str], new: list[str]) -> set[str]:
    """What a translation must have too, if its source has it."""
    added, removed = Counter(new) - Counter(old), Counter(old) - Counter(new)
    staying = [[x for x in words if x not in added and x not in removed] for words in (old, new)]
    kinds = {"added": added, "removed": removed, "moved": staying[0] != staying[1]}
    return {kind for kind, has_happened in kinds.items() if has_happened}


def _beyond(text: str, others: list[str]) -> list[str]:
    """The text's words, as it writes them, that it has more often than the others do."""
    extra = Counter(words_of(text)) - Counter(others)
    return [word for word in MEANINGFUL.findall(text) if caseless(word) in extra]


def _is_run_of(words: list[str], others: list[str]) -> bool:
    return f" {' '.join(words)} " in f" {' '.join(others)} "


def _without_marks(words: list[str]) -> list[str]:
    """A question that only loses its mark still has the words of a question."""
    return [word for word in words if word not in "?？؟"]
