"""From the corpus of each direction to what a translation model knows of it, and learns from."""

import math
from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.aligning import stored_table
from seq2rnn.corpus.examples.copying import copied_kinds, learn_copying, merge_copying
from seq2rnn.corpus.examples.encoding import Examples, encode_pairs
from seq2rnn.corpus.examples.joined_pairs import count_joined_pairs, make_joined_pairs
from seq2rnn.corpus.examples.profiling import (
    add_words,
    describe_sources,
    keeps_capital,
    loses_capital,
    merge_sources,
)
from seq2rnn.corpus.examples.synthetic_pairs import count_synthetic_pairs, make_synthetic_pairs
from seq2rnn.corpus.loading import Corpus
from seq2rnn.decoding.source import Ids, Source
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.tasks.chunks import map_chunks
from seq2rnn.tasks.selection import select_pairs
from seq2rnn.text.languages import find_language, names_language
from seq2rnn.text.pairs import prepare_pair, respell_openings
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.profile import Copying, TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.text.word_table import WordTable

MAX_ATTENTION_CELLS = 500_000
"""Training keeps a vector for each piece of a source with each piece of its target."""
UNPROTECTED_EVERY = 4
"""One pair in this many keeps its numbers, names and capitals, as an export of ids gets them."""
_SET_AFTER_ENCODING = {
    "longest_source",
    "usual_sentences",
    "length_ratio",
    "length_penalty",
    "consensus",
    "confidence",
}
"""Any other field of a profile may change the examples, so it is in their key in the cache."""

Row = tuple[Sequence[int], Sequence[int]]


def profile_directions(
    corpora: list[Corpus], tokenizers: Tokenizers, data: DataConfig, parent: ModelMetadata | None
) -> list[TextProfile]:
    tags = _choose_tags(corpora, tokenizers, parent)
    profiles = [_profile(corpus, tokenizers, data, parent) for corpus in corpora]
    return [
        profile.model_copy(
            update={
                "tag": tags.get(profile.target_language),
                "word_table": _table_with_parent(corpus, tokenizers, parent),
            }
        )
        for profile, corpus in zip(profiles, corpora, strict=True)
    ]


def _table_with_parent(corpus: Corpus, tokenizers: Tokenizers, parent: ModelMetadata | None) -> str:
    """A fine-tuned model can still translate what its parent could in the same direction."""
    stored = stored_table(corpus, tokenizers)
    for profile in parent.matching(*corpus.direction) if parent else ():
        if profile.word_table:
            ours, theirs = (
                WordTable.from_stored(x, tokenizers) for x in (stored, profile.word_table)
            )
            return ours.merged(theirs).as_stored()
    return stored


def _profile(
    corpus: Corpus, tokenizers: Tokenizers, data: DataConfig, parent: ModelMetadata | None
) -> TextProfile:
    source, target = corpus.direction
    has_slots = data.copy_literals and all(side.round_trips(SLOTS) for side in tokenizers)
    if data.keep and not has_slots:
        raise UserError(
            "`data.keep` needs a model with slots, but `data.copy_literals` is false, or the "
            "tokenizer cannot spell them."
        )

    def learn() -> dict[str, Any]:
        kinds = copied_kinds(corpus.train) if has_slots else []
        copying = learn_copying(corpus.train, kinds, data.keep) if has_slots else Copying()
        return TextProfile(
            literals=kinds,
            copying=copying,
            source_text=describe_sources(corpus.train, kinds, tokenizers.source, source, copying),
            keeps_capital=keeps_capital(corpus.train),
            respells_openings=not loses_capital(corpus.train),
        ).model_dump()

    key = ("profile", tokenizers.source.proto, has_slots, data.keep)
    profile = TextProfile.model_validate(corpus.cache.cached_value(key, learn))
    assert profile.source_text
    described = add_words(profile.source_text, corpus.dictionary)
    if parent:
        readers = (x for x in parent.profiles if names_language(x.source_language, source))
        inherited = next(readers, parent.profiles[0])
        assert inherited.source_text
        if names_language(inherited.source_language, source):
            described = merge_sources(described, inherited.source_text)
        copying = merge_copying(profile.copying, inherited.copying)
        profile = profile.model_copy(update={"copying": copying})
        for same in parent.matching(source, target):  # Its weights are part of the average.
            keeps = profile.keeps_capital or (same.keeps_capital and same.respells_openings)
            update = {"respells_openings": same.respells_openings, "keeps_capital": keeps}
            profile = profile.model_copy(update=update)
    return profile.model_copy(
        update={"source_language": source, "target_language": target, "source_text": described}
    )


def _choose_tags(
    corpora: list[Corpus], tokenizers: Tokenizers, parent: ModelMetadata | None
) -> dict[str, int]:
    """A tag for each target language. A fine-tuned model keeps its parent's."""
    targets = list(dict.fromkeys(corpus.direction.target for corpus in corpora))
    profiles = parent.profiles if parent else ()
    inherited = {x.target_language: x.tag for x in profiles if x.tag is not None}
    tags = {}
    for language in targets:
        # The parent's `de` goes to `de-AT`, unless `de-CH` is a target too.
        known = find_language(language, inherited)
        if known and find_language(known, targets) == language:
            tags[language] = inherited[known]
    if len(corpora) == 1:
        return tags
    free = [tag for tag in tokenizers.source.tag_ids if tag not in inherited.values()]
    new = [language for language in targets if language not in tags]
    if len(new) > len(free):
        raise UserError(
            f"The data has {len(targets)} target languages, but the limit with this tokenizer is "
            f"{len(tokenizers.source.tag_ids)}. Give fewer, and leave `tokenizer.path` unset."
        )
    return tags | dict(zip(new, free, strict=False))


def select_directions(
    corpora: list[Corpus], tokenizers: Tokenizers, profiles: list[TextProfile], share: float
) -> list[Corpus]:
    """The share is that of the largest direction. One that is smaller than that stays whole."""
    most = share * max(corpus.size for corpus in corpora)
    return [
        select_pairs(x, _table(x, profile, tokenizers), tokenizers, most / x.size)
        if x.size > most
        else x
        for x, profile in zip(corpora, profiles, strict=True)
    ]


def _table(corpus: Corpus, profile: TextProfile, tokenizers: Tokenizers) -> str:
    """A run that an earlier format started has none in its profile."""
    return profile.word_table or stored_table(corpus, tokenizers)


def make_examples(
    corpora: list[Corpus], tokenizers: Tokenizers, profiles: list[TextProfile]
) -> Examples:
    """Each direction has its pairs, then its dictionary, its joined and its synthetic pairs."""
    directions = list(zip(corpora, profiles, strict=True))
    rows = (row for corpus, profile in directions for row in _encoded(corpus, profile, tokenizers))
    settings = [
        (profile.model_dump(exclude=_SET_AFTER_ENCODING), count_joined_pairs(corpus))
        for corpus, profile in directions
    ]
    key = [side.proto for side in tokenizers], settings, [len(x.train) for x in corpora]
    end_ids = [side.end_id for side in tokenizers]
    sources, targets = encode_pairs(corpora, rows, end_ids, key)
    weights = []
    largest = max(corpus.size for corpus in corpora)
    for corpus, profile in directions:
        added = len(corpus.dictionary) + count_joined_pairs(corpus)
        added += sum(count_synthetic_pairs(corpus.train, bool(profile.literals)))
        weights.append(np.pad(corpus.weights, (0, added), "mean"))
        weights[-1] *= math.sqrt(largest / corpus.size)  # A small direction is shown more often.
    boundaries = np.cumsum(list(map(len, weights[:-1])), dtype=int).tolist()
    fitting = _fits_attention(sources.lengths, targets.lengths)
    return Examples(sources, targets, np.concatenate(weights) * fitting, boundaries=boundaries)


def encode_pair(tokenizers: Tokenizers, pair: Pair, tag: int | None) -> tuple[Ids, Ids]:
    """The ids of a pair that has been prepared."""
    source = Source(tokenizers.source.encode(pair.source), tag)
    return source.ids, tokenizers.target.encode(pair.target)


def _fits_attention(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    fits = sources <= MAX_ATTENTION_CELLS // targets
    limit = f"the limit of {MAX_ATTENTION_CELLS:,} for the source's pieces times the target's"
    if not fits.any():
        raise UserError(f"Every training pair is over {limit}. Split them into sentences.")
    if count := len(fits) - np.count_nonzero(fits):
        log.warn(
            f"{count:,} pairs are left out, as they are over {limit}. Split them into sentences."
        )
    return fits


def _encoded(corpus: Corpus, profile: TextProfile, tokenizers: Tokenizers) -> Iterator[Row]:
    """Other processes encode a large corpus's own pairs, while this one makes the added pairs."""
    encoded = map_chunks(partial(_encode_chunk, profile, tokenizers), corpus)
    added = [encode_pair(tokenizers, x, profile.tag) for x in _added(corpus, profile, tokenizers)]
    yield from chain(chain.from_iterable(encoded), added)


def _encode_chunk(profile: TextProfile, tokenizers: Tokenizers, chunk: Sequence[Pair]) -> list[Row]:
    """The results may have to wait, so they are arrays, which take a tenth of a list's memory."""
    prepare = partial(prepare_pair, Pipeline(profile, tokenizers))
    pairs = (prepare(pair, only_code=n % UNPROTECTED_EVERY == 0) for n, pair in enumerate(chunk))
    rows = (encode_pair(tokenizers, pair, profile.tag) for pair in pairs)
    return [(array("i", source), array("i", target)) for source, target in rows]


def _added(corpus: Corpus, profile: TextProfile, tokenizers: Tokenizers) -> Iterator[Pair]:
    pipeline = Pipeline(profile, tokenizers)
    prepare = partial(prepare_pair, pipeline)
    yield from map(prepare, corpus.dictionary)
    yield from map(prepare, make_joined_pairs(corpus))
    table = WordTable.from_stored(_table(corpus, profile, tokenizers), tokenizers)
    for pair in make_synthetic_pairs(corpus.train, prepare, table, bool(profile.literals)):
        yield respell_openings(pipeline, pair)
