"""Generated pairs that teach a model what a corpus of whole, tidy sentences never shows.

Pairs with slots teach it to carry spans over. Fragments teach it that a heading, a label or a
single word is translated as it stands, and is not completed to a sentence.
"""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import regex

from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.segment import Edit, Pair, edited
from seq2rnn.text.word_table import MIN_STRENGTH, Token, WordTable

SLOT_SHARE, MIN_WITH_SLOTS = 0.03, 400
"""A small corpus gets that many pairs with slots, up to a fifth of its own size."""
FRAGMENT_SHARE = 0.08
"""Fragments are short, so they add far less than this to the time of an epoch."""
MAX_LINKED_WORDS, MAX_WORDS = 4, 6
"""Of a fragment."""
MIN_LINK_STRENGTH = 0.25

_WORD = regex.compile(r"(?<!\w['’])[\p{L}\p{M}]++")

Link = tuple[Token, Token]


def count_synthetic_pairs(pairs: Sequence[Pair], has_slots: bool) -> tuple[int, int]:
    """The numbers of fragments and of pairs with slots."""
    with_slots = max(round(SLOT_SHARE * len(pairs)), min(MIN_WITH_SLOTS, len(pairs) // 5))
    return int(FRAGMENT_SHARE * len(pairs)), with_slots if has_slots else 0


def make_synthetic_pairs(
    pairs: Sequence[Pair], prepare: Callable[[Pair], Pair], table: WordTable, has_slots: bool
) -> Iterator[Pair]:
    """They are made from prepared pairs of the corpus."""
    generator = random.Random(0)
    fragments, with_slots = count_synthetic_pairs(pairs, has_slots)
    for row in generator.sample(range(len(pairs)), fragments):
        fragment = _fragment(prepare(pairs[row]), table, generator)
        yield _as_label(fragment, has_slots, generator)
    for row in generator.sample(range(len(pairs)), with_slots):
        yield _with_slots(prepare(pairs[row]), table, generator)


def find_links(pair: Pair, table: WordTable) -> list[Link]:
    """The whole words that surely translate each other, in the order of the source."""
    source, target = (
        _single_words(side.entries.tokens(text), text)
        for side, text in zip((table.source, table.target), pair, strict=True)
    )
    if not (source and target):
        return []
    rows, columns = [x.entry for x in source], [x.entry for x in target]
    # A common word and a rare one cannot always go together, as "stop" and "Bushaltestelle" do not.
    ratios = np.divide.outer(table.source.counts[rows] + 1, table.target.counts[columns] + 1)
    strengths = table.strengths(rows, columns) * np.sqrt(np.minimum(ratios, 1 / ratios))
    # A word that has two equally good partners has no sure one.
    is_best = [strengths == strengths.max(axis, keepdims=True) for axis in (0, 1)]
    is_sure = is_best[0] & is_best[1] & (strengths >= MIN_LINK_STRENGTH)
    is_sure &= (is_best[0].sum(0, keepdims=True) == 1) & (is_best[1].sum(1, keepdims=True) == 1)
    return [(source[row], target[column]) for row, column in np.argwhere(is_sure).tolist()]


def _single_words(tokens: list[Token], text: str) -> list[Token]:
    """Leaves out the parts of longer words and of contractions, and all that has no letters."""
    starts = [token.start for token in tokens]
    tokens = [x for x in tokens if not text.startswith(("'", "’"), x.end)]
    return [
        x for x in tokens if starts.count(x.start) == 1 and _WORD.fullmatch(text, x.start, x.end)
    ]


def _fragment(pair: Pair, table: WordTable, generator: random.Random) -> Pair:
    """A phrase and its translation. No word in either is linked to a word outside the other.

    Half of them start the sentence, as a heading's words have the form that they have there. The
    others are around its rarest linked word, which the model needs the most practice with.
    """
    links = find_links(pair, table)
    if not links:
        return pair
    length = generator.randint(1, MAX_LINKED_WORDS)
    rarest = min(range(len(links)), key=lambda n: table.source.counts[links[n][0].entry])
    is_start = generator.random() < 0.5
    first = 0 if is_start else max(rarest - generator.randrange(length), 0)
    chosen = links[first : first + length]
    source, target = (_extent(side) for side in zip(*chosen, strict=True))
    if is_start:
        source, target = slice(0, source.stop), slice(0, target.stop)
    inside = [link for link in links if target.start <= link[1].start < target.stop]
    phrase = Pair(pair.source[source], pair.target[target])
    if (
        inside == chosen
        and phrase.source.count(" ") < MAX_WORDS
        and _are_alike(phrase, pair)
        and _is_covered(phrase, table)
    ):
        return phrase
    return Pair(*(text[x.start : x.end] for text, x in zip(pair, links[rarest], strict=True)))


def _extent(tokens: Sequence[Token]) -> slice:
    return slice(min(x.start for x in tokens), max(x.end for x in tokens))


def _are_alike(fragment: Pair, pair: Pair) -> bool:
    """Whether both sides are about the same share of their sentences, and have the same slots."""
    source, target = (len(part) / len(whole) for part, whole in zip(fragment, pair, strict=True))
    slots = [sorted(x for x in side if x in SLOTS) for side in fragment]
    return slots[0] == slots[1] and 0.5 < source / target < 2


def _is_covered(fragment: Pair, table: WordTable) -> bool:
    """Whether the target has a partner for each of the source's entries that usually has one."""
    source, target = (
        table.source.entries.encode(fragment.source),
        table.target.entries.encode(fragment.target),
    )
    has_partner = table.strengths(source, target).sum(1) >= MIN_STRENGTH
    return all(has_partner | (2 * table.source.translated[source] <= table.source.counts[source]))


def _as_label(fragment: Pair, has_slots: bool, generator: random.Random) -> Pair:
    """Most get a capital, and some a colon or a number's slot, as in "Note:" and "Room 12"."""
    if not all(_WORD.match(side[-1]) for side in fragment):
        return fragment
    if generator.random() < 0.8:
        fragment = Pair(*(side[0].title() + side[1:] for side in fragment))
    endings = ["", "", "", ":"]
    if has_slots and SLOTS[0] not in fragment.source:
        endings.append(f" {SLOTS[0]}")
    ending = generator.choice(endings)
    return Pair(fragment.source + ending, fragment.target + ending)


def _with_slots(pair: Pair, table: WordTable, generator: random.Random) -> Pair:
    """Slots take the place of some words and of their translations, or stand at an edge."""
    links = find_links(pair, table)
    links = generator.sample(links, min(len(links), generator.choice([1, 1, 2, 2, 3, 4])))
    places = [[Edit(x.start, x.end, "{}") for x in link] for link in links]
    if not places or generator.random() < 0.2:
        at_start = generator.random() < 0.3
        places.append(
            [Edit(0, 0, "{} ") if at_start else Edit(len(x), len(x), " {}") for x in pair]
        )
    # A sentence's first span takes the first slot, but the later slots need practice too.
    free = [slot for slot in SLOTS if slot not in pair.source]
    first = generator.choice([0, generator.randrange(max(len(free) - len(places), 0) + 1)])
    edits: tuple[list[Edit], list[Edit]] = [], []
    for slot, place in zip(free[first:], sorted(places), strict=False):
        for side, edit in zip(edits, place, strict=True):
            side.append(edit._replace(text=edit.text.format(slot)))
    return Pair(edited(pair.source, sorted(edits[0])), edited(pair.target, sorted(edits[1])))
