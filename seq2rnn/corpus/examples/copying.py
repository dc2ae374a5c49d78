"""Learns from a corpus what its translators copy, and what only looks like a code."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from seq2rnn.corpus.pair_file import spread
from seq2rnn.text import quantities
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.patterns import KINDS, Kind
from seq2rnn.text.profile import Copying
from seq2rnn.text.segment import Pair
from seq2rnn.text.stages import signs
from seq2rnn.text.stages.casing import starts_sentence

MAX_SAMPLE_PAIRS = 100_000
MIN_TO_JUDGE = 50
MIN_SHARE_COPIED = 0.25
MIN_UNITS_TO_JUDGE = 3
MIN_SIGNS_TO_JUDGE = 10
MIN_SHARE_OF_A_SIGN_ADDED = 0.4
MIN_SHARE_OF_WORDS_WITH_A_LETTER = 0.005
MIN_PAIRS_WITH_A_WORD = 20
"""A copied word is stored as it is written, so it must not be a rare one."""
MIN_SHARE_OF_A_WORD_COPIED = 0.9
MAX_WORDS = 100
LONGEST_ABBREVIATION = 4

_SIGN_IN_A_WORD = regex.compile(r"(?<=\w)[^\w\s'’-](?=\p{L})")
_WORD = regex.compile(r"\b[A-Za-z]++(?:-[A-Z]++)*+\b")
_BESIDE_A_NUMBER = regex.compile(r"\b\p{Lu}\p{Ll}++(?= \d)|(?<=\d\w{0,2} )\p{Lu}\p{Ll}++")
_GROUP_SEPARATOR = regex.compile(
    rf"(?<![\w.,])[1-9]\d{{0,2}}([.,']|{quantities.SPACE})\d{{3}}(?!\d)"
)
_DECIMAL_SEPARATOR = regex.compile(r"(?<![\w.,])\d++([.,])\d\d?(?![.,]?\d)")
_AFTER_A_NUMBER = regex.compile(r"(?<=\d\s?)\p{L}++(?!['’])")


class _Counts:
    """How often the sources have each thing, and how often its target has it too."""

    def __init__(self, observations: Iterable[tuple[str, bool]]) -> None:
        self.seen, self.copied = Counter[str](), Counter[str]()
        for thing, is_copied in observations:
            self.seen[thing] += 1
            self.copied[thing] += is_copied

    def shares(self, min_count: float) -> dict[str, float]:
        """The share that is copied of each thing that is common enough, the commonest first."""
        return {x: self.copied[x] / n for x, n in self.seen.most_common() if n >= min_count}

    def translated(self, min_count: float) -> list[str]:
        return sorted(x for x, share in self.shares(min_count).items() if share < MIN_SHARE_COPIED)


def copied_kinds(pairs: Sequence[Pair]) -> list[Kind]:
    """Every kind but those that a corpus mostly rewrites, such as 1.5 into 1,5 or 15 into ১৫."""
    pairs = [pair for pair in spread(pairs, MAX_SAMPLE_PAIRS) if re.search(r"\d", pair.source)]
    patterns = {"decimals": re.compile(quantities.decimal_pattern()), "numbers": re.compile(r"\d+")}
    counts = _Counts(
        (kind, number in target)
        for source, target in pairs
        for kind, pattern in patterns.items()
        for number in pattern.findall(source)
    )
    return [kind for kind in KINDS if kind not in counts.translated(MIN_TO_JUDGE)]


def learn_copying(pairs: Sequence[Pair], kinds: list[Kind], keep: Sequence[str] = ()) -> Copying:
    pairs = list(dict.fromkeys(spread(pairs, MAX_SAMPLE_PAIRS)))
    letters = _letters(pairs, SpanFinder(kinds))
    words = _words(pairs, SpanFinder(kinds, Copying(letters=letters)))
    sources, targets = ([pair[side] for pair in pairs] for side in (0, 1))
    return Copying(
        letters=letters,
        words=words,
        translated_units=_units(pairs),
        added_signs=_added_signs(pairs),
        separators=(_separators(sources), _separators(targets)),
        keep=list(keep),
    )


def merge_copying(new: Copying, old: Copying) -> Copying:
    """A fine-tuned model treats as its parent did what its own corpus says nothing about."""
    return Copying(
        letters="".join(sorted({*new.letters, *old.letters})),
        words=list(dict.fromkeys(new.words + old.words)),
        translated_units=sorted({*new.translated_units, *old.translated_units}),
        added_signs="".join(sorted({*new.added_signs, *old.added_signs})),
        separators=new.separators if all(new.separators) else old.separators,
        keep=list(dict.fromkeys(new.keep + old.keep)),
    )


def _letters(pairs: Sequence[Pair], finder: SpanFinder) -> str:
    """The signs inside many different words that would be taken for codes, but are translated."""
    found = {
        span.text: span.text in target
        for source, target in pairs
        for _, _, span in finder.find(source)
    }
    counts = _Counts(
        (sign, is_copied)
        for text, is_copied in found.items()
        for sign in set(_SIGN_IN_A_WORD.findall(text))
    )
    words = len({word for source, _ in pairs for word in source.split()})
    min_count = max(MIN_SHARE_OF_WORDS_WITH_A_LETTER * words, MIN_PAIRS_WITH_A_WORD)
    return "".join(counts.translated(min_count))


def _words(pairs: Sequence[Pair], finder: SpanFinder) -> list[str]:
    """The names of products and the like. An ordinary word is also written in lower case."""
    observations, ordinary = [], set[str]()
    for source, target in pairs:
        text = finder.protect(source).text
        words = list(_WORD.finditer(text))
        ordinary.update(word[0] for word in words if word[0].islower())
        # A month may be spelled alike, but the model has to see it to write a date.
        in_dates = _BESIDE_A_NUMBER.findall(source)
        names = sorted({word[0] for word in words if _may_be_a_name(word)})
        observations += [(name, name in target and name not in in_dates) for name in names]
    shares = _Counts(observations).shares(MIN_PAIRS_WITH_A_WORD)
    copied = (word for word, share in shares.items() if share >= MIN_SHARE_OF_A_WORD_COPIED)
    return sorted([word for word in copied if word.lower() not in ordinary][:MAX_WORDS])


def _may_be_a_name(word: regex.Match[str]) -> bool:
    """An abbreviation does not count. It is a noun, whose gender the model has to see."""
    if word[0].isupper():
        return len(word[0]) > LONGEST_ABBREVIATION
    is_first = word[0].istitle() and starts_sentence(word.string, word.start())
    return not (word[0].islower() or is_first)


def _units(pairs: Sequence[Pair]) -> list[str]:
    """Russian translates kg, French translates MB, and in Czech s is a word."""
    units = set(quantities.UNITS)
    counts = _Counts(
        (word, word in _AFTER_A_NUMBER.findall(target))
        for source, target in pairs
        for word in _AFTER_A_NUMBER.findall(source)
        if word in units
    )
    return counts.translated(MIN_UNITS_TO_JUDGE)


def _added_signs(pairs: Sequence[Pair]) -> str:
    """The targets may have + as a letter, or write % or a month's number for a word."""
    counts = _Counts(
        (sign, sign not in added)
        for source, target in pairs
        if (written := signs.count_signs(target))
        for added in [signs.kinds_of(written - signs.count_signs(source))]
        for sign in signs.kinds_of(written)
    )
    shares = counts.shares(MIN_SIGNS_TO_JUDGE).items()
    return "".join(sorted(x for x, copied in shares if 1 - copied >= MIN_SHARE_OF_A_SIGN_ADDED))


def _separators(texts: Sequence[str]) -> str:
    """That of the groups and that of the decimals, or a blank if too few numbers show them."""
    text = "\n".join(texts)
    groups = Counter(_GROUP_SEPARATOR.findall(text))
    if groups.total() < MIN_SIGNS_TO_JUDGE:
        return ""
    [(group, _)], decimals = groups.most_common(1), Counter(_DECIMAL_SEPARATOR.findall(text))
    return group + max(",.".replace(group, ""), key=lambda decimal: decimals[decimal])
