"""Notices translations that cannot be right, and sources that the model cannot read."""

import operator
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from seq2rnn.text.lazy import lazy
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.scripts import has_letters, script_of
from seq2rnn.text.segment import Edit, Segment
from seq2rnn.text.words import WORD

SEARCH_WARNINGS = frozenset({"loop", "too_short", "too_long", "span_appended", "mismatch"})
"""The warnings that another hypothesis for the same source may not have."""
UNREADABLE = frozenset({"wrong_script", "wrong_language"})
"""The warnings for a source that no search can translate."""

_MIN_WORDS_TO_JUDGE = 4
# A loop is three copies of a word, two of a phrase, three of a syllable or more of a letter or two.
# So is a doubled ! or ?. German "die, die die" is none.
_LOOP = lazy(
    re.compile,
    r"(?<!\w)(\S{1,40}?)(?:(?: \1(?!\w)){2,}|(?:[,;] ?\1(?!\w)){2,})"
    r"|(?<!\S)(\S{1,40}(?: \S{1,40}){1,15}?)(?:,? \2(?!\w))+"
    r"|(\S)\3{5,}|(\S\S)\4{3,}|(\S.{2,30}?)\5{2,}|([!?])\6+",
    re.IGNORECASE,
)
_MANY_MARKS = lazy(re.compile, rf"[^\w{SLOTS}]{{8,}}|[!?]+")


def cut_loops(output: Segment, source: Segment, length_ratio: float) -> Segment:
    """Leaves one copy of whatever the output repeats over and over, unless the source loops too.

    A phrase may rightly come twice, so it is cut only if that makes the length more as expected.
    """
    if not _may_loop(output.ids) or _loops(source.text):
        return output
    expected = len(output.text) * length_ratio * len(source.ids) / len(output.ids)

    def may_be_right(loop: re.Match[str]) -> bool:
        excess = loop.end() - loop.end(loop.lastindex or 0)
        is_twice = bool(loop[2]) and excess < 2 * len(loop[2])
        return is_twice and len(output.text) - excess / 2 <= expected

    if all(map(may_be_right, _loops(output.text))):
        return output
    while loops := _loops(output.text):
        output = output.edited([Edit(x.end(x.lastindex or 0), x.end(), "") for x in loops])
    return output.warned("loop")


def _may_loop(ids: Sequence[int]) -> bool:
    """Saves the slow pattern for outputs in which a run of pieces comes again right after itself.

    Half of a run must match, since a capital or a comma changes some of its pieces.
    """
    if any(map(operator.eq, ids, ids[1:])):
        return True
    bigrams = list(pairwise(ids))
    last = {bigram: offset for offset, bigram in enumerate(bigrams)}
    if len(last) == len(bigrams):
        return False
    distances = Counter(last[bigram] - n for n, bigram in enumerate(bigrams) if last[bigram] > n)
    return any(2 * count + 2 >= length for length, count in distances.items())


def _loops(text: str) -> list[re.Match[str]]:
    """Numbers and slots repeat for good reasons, and so do a few marks, as in an ellipsis."""
    matches = _LOOP.finditer(text)
    return [x for x in matches if has_letters(x[0]) or _MANY_MARKS.fullmatch(x[0])]


def check_length(output: Segment, source: Segment, length_ratio: float) -> Segment:
    expected, length = length_ratio * len(source.ids), len(output.ids)
    if length < expected / 2.5 - 1 or not (output.spans or has_letters(output.text)):
        return output.warned("too_short")
    return output.warned("too_long") if length > 2 * expected + 4 else output


def source_warnings(source: Segment, lexicon: Lexicon) -> tuple[str, ...]:
    copied = "".join(span.text for span in source.spans if span.kind == "word")
    foreign = sum(script_of(x) not in (None, *lexicon.scripts) for x in copied)
    if foreign and foreign > sum(map(str.isalpha, source.text)):
        return ("wrong_script",)
    if has_letters(copied) and not has_letters(source.text):
        is_speaker = source.original.isupper() and source.text.endswith(":")
        return () if is_speaker else ("untranslated",)
    words = [] if lexicon.is_familiar(source.text) else WORD.findall(source.text)
    if len(words) >= _MIN_WORDS_TO_JUDGE and lexicon.is_foreign(words):
        return ("wrong_language",)
    return ()
