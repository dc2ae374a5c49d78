"""Makes translations use a glossary's terms, in sentences that the model finds likely."""

import math
import operator
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from seq2rnn.config.options import SEARCH
from seq2rnn.inference.candidates import Candidate, Decoding, encode_for_scoring
from seq2rnn.text.coded import as_written
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.stages.glossary import missing_terms
from seq2rnn.text.stages.resources import Resources
from seq2rnn.text.stages.spans import Match
from seq2rnn.text.words import ends_with_word

MIN_GAIN = 1
"""In nats, for a variant to replace the best sentence. The scores of a rare term are noisy."""


def decode_with_terms(
    decoding: Decoding, sentences: list[Segment], keys: Sequence[tuple], resources: Resources
) -> list[list[Candidate]]:
    """Like `Decoding.run`. Where several results or samples are wanted, every term is a span."""
    pipeline, originals = decoding.pipeline, [sentence.original for sentence in sentences]
    is_word = pipeline.lexicon.knows_form
    terms = [resources.find_terms(x, pipeline.patterns.find(x), is_word) for x in originals]
    if decoding.options.sample or decoding.options.n_best > 1:
        sentences = [
            pipeline.encode(sentence.original, resources, matches) if matches else sentence
            for sentence, matches in zip(sentences, terms, strict=True)
        ]
        found = decoding.run(sentences, keys)
    else:
        best = [candidate for (candidate,) in decoding.run(sentences, keys)]
        found = [[candidate] for candidate in _enforce(decoding, best, terms, resources)]
    return [
        [candidate._replace(terms=[term.span.text for term in matches]) for candidate in candidates]
        for candidates, matches in zip(found, terms, strict=True)
    ]


def _enforce(
    decoding: Decoding, best: list[Candidate], terms: list[list[Match]], resources: Resources
) -> list[Candidate]:
    """Where the model did not use a term by itself, it chooses among sentences that have it."""
    lacking = {n: missing for n, missing in enumerate(map(_missing, terms, best)) if missing}
    sentences = []
    for number, missing in lacking.items():
        encode = partial(decoding.pipeline.encode, best[number].source.original, resources)
        sentences += [encode(substituted=missing), encode(protected=terms[number])]
    beam = max(decoding.options.beam, SEARCH.beam)
    found = chain(*decoding.search(sentences, n_best=beam))
    chosen = list(best)
    groups = []
    for number in lacking:
        substituted, protected = (list(islice(found, beam)) for _ in range(2))
        groups.append(_variants(substituted, protected, terms[number]))
    for number, candidate in zip(lacking, _most_fluent(decoding, groups), strict=True):
        chosen[number] = candidate
    return chosen


def _most_fluent(decoding: Decoding, groups: list[list[Candidate]]) -> Iterator[Candidate]:
    """The best of each group. With a term in place, the model can prefer the article that fits."""
    pairs = (Pair(as_written(x.source.original), as_written(x.output.text)) for x in chain(*groups))
    encoded = encode_for_scoring(decoding.pipeline, pairs)
    fluencies = iter(decoding.searcher.log_probabilities(*encoded))
    for group in groups:
        totals = [x.score * len(x.output.ids) for x in group]
        totals = list(map(operator.add, totals, islice(fluencies, len(group))))
        totals[0] += MIN_GAIN
        yield group[totals.index(max(totals))]


def _variants(
    substituted: list[Candidate], protected: list[Candidate], terms: list[Match]
) -> list[Candidate]:
    """The best sentence that has the terms, and the others that differ from it in few letters.

    To put a term in place of the model's own word for it keeps the sentence's structure, so that
    comes first. If the model has no such word, the term has to be a span.
    """

    def faults(candidate: Candidate) -> tuple[int, int, bool]:
        words = [len(text.split()) for text in (candidate.source.original, candidate.output.text)]
        has_lost_words = 2 * words[1] <= words[0]
        return len(_missing(terms, candidate)), candidate.flaws, has_lost_words

    first = min([*substituted[:3], *protected], key=faults)
    initials = [word[:1] for word in first.output.text.split()]
    return [first] + [
        candidate
        for candidate in [*substituted, *protected]
        if candidate is not first
        and faults(candidate) <= faults(first)
        and _differences(candidate, initials) <= 1
        # A variant must not win by leaving the full stop out, which makes it likelier.
        and ends_with_word(candidate.output.text) == ends_with_word(first.output.text)
    ]


def _differences(candidate: Candidate, initials: list[str]) -> float:
    """How many of its words start with another letter. All must have a word to compare with."""
    others = [word[:1] for word in candidate.output.text.split()]
    return sum(map(operator.ne, others, initials)) if len(others) == len(initials) else math.inf


def _missing(terms: list[Match], candidate: Candidate) -> list[Match]:
    missing = missing_terms((term.span.text for term in terms), candidate.output.text)
    return [term for term in terms if term.span.text in missing]
