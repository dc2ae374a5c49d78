"""Sorts a config's parts by their languages, into a corpus for each direction."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.cache import Cache, fingerprint
from seq2rnn.corpus.checks.part_languages import check_part_languages
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.loading import Corpus, load_corpus
from seq2rnn.corpus.reading.carving import NO_KEYS, text_key
from seq2rnn.corpus.reading.held_out import without_references
from seq2rnn.corpus.reading.monolingual import read_monolingual
from seq2rnn.corpus.reading.parts import SplitReader, direction_of
from seq2rnn.errors import UserError
from seq2rnn.text.languages import Direction, exact_language
from seq2rnn.text.segment import Pair

MAX_DICTIONARY_ENTRIES = 1_000_000


def load_directions(
    data: DataConfig, kind: CorpusKind, seen_keys: np.ndarray = NO_KEYS
) -> list[Corpus]:
    """A corpus for each direction. The first is that of the config's two languages."""
    check_part_languages(data, kind)
    if not kind.parallel:
        return [load_corpus(data, kind, seen_keys)]
    read = [_load_with_dictionary(group, kind, seen_keys) for group in split_by_languages(data)]
    corpora = [
        without_references(corpus, [x for x in read if x is not corpus], data.has_both_directions)
        for corpus in read
    ]
    if data.has_both_directions:
        corpora = [each for corpus in corpora for each in (corpus, _reversed(corpus))]
    if data.monolingual and data.has_both_directions:
        for number, side in enumerate(("target", "source")):
            lines = read_monolingual(data, side, read)
            corpora[number] = replace(corpora[number], monolingual=lines)
    return corpora


def as_read(corpora: list[Corpus]) -> list[Corpus]:
    """The corpus of each pair of languages, once."""
    return [corpus for corpus in corpora if not corpus.is_reversed]


def shared_cache(corpora: list[Corpus]) -> Cache:
    """For values that follow from all directions. It is the entry of the largest."""
    folder = max(as_read(corpora), key=lambda corpus: corpus.size).cache.folder
    if not folder:
        return Cache()
    contents = [
        (x.direction, x.cache.folder or list(x.train), x.cache.context, list(x.dictionary))
        for x in corpora
    ]
    return Cache(folder, fingerprint(contents))


def split_by_languages(data: DataConfig) -> list[DataConfig]:
    """A config for each pair of languages. Each part in it says which way round it is."""
    main = Direction(data.source_language, data.target_language)
    groups: dict[Direction, dict[str, list[Part]]] = {main: defaultdict(list)}
    for key, parts in data.parts.items():
        for part in parts:
            direction = direction_of(part, data)
            if direction != main:
                direction = _spelled_like(direction, groups)
            if direction.source == direction.target and direction != main:
                raise UserError(
                    f"`data.{key}`: both sides of {part.location} are given as {direction.source}. "
                    "Give the part both a `source_language` and a `target_language`."
                )
            is_reversed = data.has_both_directions and direction.reverse in groups
            group = groups.setdefault(
                direction.reverse if is_reversed else direction, defaultdict(list)
            )
            group[key].append(part.model_copy(update=_languages(direction)))
    for direction, group in groups.items():
        if not group["train"]:
            raise UserError(
                f"`data.train` has no part that is {direction}. Add one, or check each "
                "`source_language` and `target_language`."
            )
    if data.has_both_directions and main.source == main.target:
        raise UserError(f"Both directions would be {main}. Give the two languages different codes.")
    return [
        data.model_copy(
            update=_languages(direction) | {key: tuple(group[key]) or None for key in data.parts}
        )
        for direction, group in groups.items()
    ]


def _spelled_like(direction: Direction, earlier: Iterable[Direction]) -> Direction:
    """Two labels can name one language, such as `de` and `deu`. The first that was given counts."""
    spellings: dict[str, str] = {}
    for label in chain(*earlier):
        spellings.setdefault(exact_language(label), label)
    return Direction(*(spellings.get(exact_language(label), label) for label in direction))


def _languages(direction: Direction) -> dict[str, Any]:
    return {"source_language": direction.source, "target_language": direction.target}


def _load_with_dictionary(data: DataConfig, kind: CorpusKind, seen_keys: np.ndarray) -> Corpus:
    corpus, reader = load_corpus(data, kind, seen_keys), SplitReader(data, kind)
    entries: dict[Pair, None] = {}
    for pair, weight in reader.read("dictionary"):
        if weight != 1:
            raise UserError("`data.dictionary` takes no `weight`. Remove it.")
        if all(0 < len(side) <= data.max_characters for side in pair):
            entries[pair] = None
        if len(entries) > MAX_DICTIONARY_ENTRIES:
            raise UserError(
                f"`data.dictionary` is over the limit of {MAX_DICTIONARY_ENTRIES:,} entries. "
                "Give a part of it."
            )
    if data.dictionary and not entries:
        raise UserError("`data.dictionary` has no entry with two sides. Check its columns.")
    scored = {tuple(map(text_key, pair)) for pair in corpus.dev + corpus.test} if entries else ()
    dictionary = [pair for pair in entries if tuple(map(text_key, pair)) not in scored]
    part_counts = corpus.part_counts + reader.part_counts
    return replace(corpus, dictionary=dictionary, part_counts=part_counts)


def _reversed(corpus: Corpus) -> Corpus:
    return replace(
        corpus,
        direction=corpus.direction.reverse,
        train=_Swapped(corpus.train),
        dev=list(_Swapped(corpus.dev)),
        test=list(_Swapped(corpus.test)),
        dictionary=_Swapped(corpus.dictionary),
        cache=Cache(corpus.cache.folder, (corpus.cache.context, "reversed")),
        is_reversed=True,
    )


class _Swapped(Sequence[Pair]):
    """The same pairs, which may be on disk, with their sides swapped."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = pairs

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, index: Any) -> Any:
        found = self.pairs[index]
        return list(_Swapped(found)) if isinstance(index, slice) else found.swapped()

    def __iter__(self) -> Iterator[Pair]:
        return map(Pair.swapped, self.pairs)
