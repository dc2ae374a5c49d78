"""Generated pairs that teach a model to carry slots over, however few spans its corpus has."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product, zip_longest

import regex

from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.segment import Pair

SHARE = 0.03
MIN_PAIRS = 400
"""A small corpus gets this many synthetic pairs, up to a fifth of its own size."""
PAIRS_TO_ALIGN = 3000
MAX_WORDS_TO_ALIGN = 30
MIN_DICE = 0.5

_WORD = regex.compile(r"(\p{Han}|[^\W\p{Han}]+)")
"""Unlike `words.WORD`, it keeps a run of kana or Thai whole, as one letter has no translation."""
_EXTRA_WORD = "\x00"  # Stands for a word that both sides get in addition to their own.


def count_synthetic_pairs(pairs: Sequence[Pair]) -> int:
    return max(round(SHARE * len(pairs)), min(MIN_PAIRS, len(pairs) // 5))


def make_synthetic_pairs(pairs: Sequence[Pair], prepare: Callable[[Pair], Pair]) -> Iterator[Pair]:
    """Prepared pairs of the corpus, with slots in place of some words and of their translations."""
    generator = random.Random(0)
    aligned = generator.sample(pairs, min(len(pairs), PAIRS_TO_ALIGN))
    dictionary = _dictionary(list(map(prepare, aligned)))
    for row in generator.sample(range(len(pairs)), count_synthetic_pairs(pairs)):
        yield _with_slots(prepare(pairs[row]), dictionary, generator)


def _with_slots(pair: Pair, dictionary: dict[str, str], generator: random.Random) -> Pair:
    source, target = map(_WORD.split, pair)
    words = [w for w in source if source.count(w) == target.count(dictionary.get(w)) == 1]
    words = generator.sample(words, min(len(words), generator.choice([1, 1, 2, 2, 3, 4])))
    if not words or generator.random() < 0.2:
        at_start = generator.random() < 0.3
        source, target = (
            [_EXTRA_WORD, " ", *x] if at_start else [*x, " ", _EXTRA_WORD] for x in (source, target)
        )
        words.append(_EXTRA_WORD)
    # A sentence's first span takes the first slot, but the later slots need practice too.
    free = [slot for slot in SLOTS if slot not in pair.source]
    first = generator.choice([0, generator.randrange(max(len(free) - len(words), 0) + 1)])
    for slot, word in zip_longest(
        free[first:][: len(words)], sorted(words, key=source.index), fillvalue=""
    ):
        source[source.index(word)] = target[target.index(dictionary.get(word, word))] = slot
    return Pair("".join(source), "".join(target))


def _dictionary(pairs: Sequence[Pair]) -> dict[str, str]:
    """Matches words one to one, by Dice's coefficient of the pairs that they occur in."""
    in_source, in_target, in_both = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for pair in pairs:
        source, target = (set(_WORD.findall(side)[:MAX_WORDS_TO_ALIGN]) for side in pair)
        in_source.update(source)
        in_target.update(target)
        in_both.update(product(source, target))
    matches = [
        (dice, word, translation)
        for (word, translation), count in in_both.items()
        if count > 2
        and (dice := 2 * count / (in_source[word] + in_target[translation])) >= MIN_DICE
    ]
    dictionary: dict[str, str] = {}
    taken = set()
    for _, word, translation in sorted(matches, reverse=True):
        if word not in dictionary and translation not in taken:
            dictionary[word] = translation
            taken.add(translation)
    return dictionary
