"""From the corpus of each direction to what a translation model knows of it, and learns from."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from seq2rnn.corpus.examples.encoding import Examples, encode_pairs
from seq2rnn.corpus.examples.joined_pairs import count_joined_pairs, make_joined_pairs
from seq2rnn.corpus.examples.profiling import (
    add_words,
    copied_kinds,
    describe_sources,
    keeps_capital,
    merge_sources,
)
from seq2rnn.corpus.examples.synthetic_pairs import count_synthetic_pairs, make_synthetic_pairs
from seq2rnn.corpus.loading import Corpus
from seq2rnn.decoding.source import Ids, Source
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.text.languages import names_language
from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizers

MAX_ATTENTION_CELLS = 500_000
"""Training keeps a vector for each piece of a source with each piece of its target."""
UNPROTECTED_EVERY = 4
"""One pair in this many keeps its numbers and names as text, for exports, which protect less."""


def profile_directions(
    corpus: Corpus, tokenizers: Tokenizers, has_slots: bool, parent: TextProfile | None
) -> TextProfile:
    tags = _choose_tags(corpus, tokenizers, parent)
    first, *others = (
        _profile(own, tokenizers, has_slots, parent).model_copy(update={"tag": tags.get(x.target)})
        for x, own in corpus.by_direction.items()
    )
    return first.model_copy(update={"others": others})


def _profile(
    corpus: Corpus, tokenizers: Tokenizers, has_slots: bool, parent: TextProfile | None
) -> TextProfile:
    source, target = corpus.direction

    def learn() -> dict[str, Any]:
        kinds = copied_kinds(corpus.train) if has_slots else []
        described = describe_sources(corpus.train, kinds, tokenizers.source, source)
        return TextProfile(
            literals=kinds, source_text=described, keeps_capital=keeps_capital(corpus.train)
        ).model_dump()

    key = ("profile", tokenizers.source.proto, has_slots)
    profile = TextProfile.model_validate(corpus.cache.cached_value(key, learn))
    assert profile.source_text
    described = add_words(profile.source_text, corpus.dictionary)
    if parent:
        same = (x for x in parent.profiles.values() if names_language(x.source_language, source))
        inherited = next(same, parent).source_text
        assert inherited
        described = merge_sources(described, inherited)
    return profile.model_copy(
        update={"source_language": source, "target_language": target, "source_text": described}
    )


def _choose_tags(
    corpus: Corpus, tokenizers: Tokenizers, parent: TextProfile | None
) -> dict[str, int]:
    """A tag for each target language. A fine-tuned model keeps its parent's."""
    targets = list(dict.fromkeys(direction.target for direction in corpus.by_direction))
    profiles = parent.profiles.values() if parent else ()
    tags = {x.target_language: x.tag for x in profiles if x.tag is not None}
    if not corpus.others:
        return tags
    free = [tag for tag in tokenizers.source.tag_ids if tag not in tags.values()]
    new = [language for language in targets if language not in tags]
    if len(new) > len(free):
        raise UserError(
            f"The data has {len(targets)} target languages, but the limit with this tokenizer is "
            f"{len(tokenizers.source.tag_ids)}. Give fewer, and leave `tokenizer.path` unset."
        )
    return tags | dict(zip(new, free, strict=False))


def make_examples(corpus: Corpus, tokenizers: Tokenizers, profile: TextProfile) -> Examples:
    """Each direction has its pairs, then its dictionary, its joined and its synthetic pairs."""
    directions = list(zip(corpus.by_direction.values(), profile.profiles.values(), strict=True))
    pairs = ((x, own.tag) for text, own in directions for x in _prepared(text, own, tokenizers))
    settings = [
        (x.literals, x.source_text, x.tag, count_joined_pairs(text)) for text, x in directions
    ]
    key = [x.proto for x in tokenizers], settings
    end_ids = [side.end_id for side in tokenizers]
    sources, targets = encode_pairs(
        corpus, pairs, lambda row: encode_pair(tokenizers, *row), end_ids, key
    )
    weights = []
    largest = max(text.size for text, _ in directions)
    for text, own in directions:
        added = len(text.dictionary) + count_joined_pairs(text)
        added += bool(own.literals) * count_synthetic_pairs(text.train)
        weights.append(np.pad(text.weights, (0, added), "mean"))
        weights[-1] *= math.sqrt(largest / text.size)  # A small part is sampled up.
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


def _prepared(corpus: Corpus, profile: TextProfile, tokenizers: Tokenizers) -> Iterator[Pair]:
    prepare = partial(prepare_pair, Pipeline(profile, tokenizers))
    for number, pair in enumerate(corpus.train):
        yield prepare(pair, only_code=number % UNPROTECTED_EVERY == 0)
    yield from map(prepare, corpus.dictionary)
    yield from map(prepare, make_joined_pairs(corpus))
    if profile.literals:
        yield from make_synthetic_pairs(corpus.train, prepare)
