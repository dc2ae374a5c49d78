"""What was read, kept and dropped, in plain text."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from seq2rnn.config.locations import is_corpus_name
from seq2rnn.corpus.checks.pairs import check_corpora
from seq2rnn.corpus.directions import as_read
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.reading.carving import source_key
from seq2rnn.corpus.reading.labels import count_labels
from seq2rnn.corpus.reading.named import Manifest, find_manifest
from seq2rnn.corpus.reading.parts import PartCount
from seq2rnn.corpus.reading.running_text import count_characters
from seq2rnn.text.segment import Pair

SAMPLES = 5
MAX_SHOWN_LABELS = 30
MAX_SHOWN_CHARACTERS = 200


def short_summary(corpora: list[Corpus]) -> str:
    """A few lines for the start of a run."""
    return "\n".join([*map(_short_summary, as_read(corpora)), *_other_text(corpora)])


def full_summary(corpora: list[Corpus]) -> str:
    """All that a user needs to judge the data before spending time on training."""
    paragraphs = []
    for corpus in as_read(corpora):
        if len(corpora) > 1:
            paragraphs.append(f"=== {corpus.direction} ===")
        paragraphs.append(_full_summary(corpus))
    warnings = [f"Warning: {text}" for text in check_corpora(corpora)]
    return "\n\n".join([*paragraphs, *_other_text(corpora), *warnings])


def _other_text(corpora: list[Corpus]) -> Iterator[str]:
    for corpus in corpora:
        direction = corpus.direction
        if corpus.dictionary and not corpus.is_reversed:
            yield f"Dictionary, {direction}: {len(corpus.dictionary):,} entries."
        if corpus.monolingual:
            yield f"To back-translate: {len(corpus.monolingual):,} sentences in {direction.target}."
    if len(corpora) > 1:
        yield f"Directions: {', '.join(str(corpus.direction) for corpus in corpora)}."


def _short_summary(corpus: Corpus) -> str:
    part_counts = [part for part in corpus.part_counts if part.split == "train"]
    read = sum(part.pairs for part in part_counts)
    dropped = corpus.drops.counts.total()
    sizes = ", ".join(f"{len(pairs):,} {name}" for name, pairs in corpus.splits.items())
    noun = corpus.kind.examples
    first = f"Read {read:,} {noun} from {', '.join(map(_describe, part_counts))}"
    if dropped:
        first += f" and dropped {dropped:,} ({corpus.drops})"
    second = f"{noun.capitalize()}: {sizes}"
    if corpus.carved:
        second += f" ({' and '.join(corpus.carved)} carved from train)"
    return f"{first}.\n{second}."


def _full_summary(corpus: Corpus) -> str:
    sections = {
        "Read": _parts_read(corpus),
        "Dropped from train": _drops(corpus),
        "Kept": _sizes(corpus),
        "Lengths in characters": _lengths(corpus),
        "Commonest labels in train": _labels(corpus),
        "Sources that are also in train, case and punctuation aside": _overlaps(corpus),
        f"Training {corpus.kind.examples} to check by eye": _samples(corpus),
    }
    bodies = {title: "\n  ".join(lines) for title, lines in sections.items()}
    return "\n\n".join(f"{title}\n  {body}" for title, body in bodies.items() if body)


def _parts_read(corpus: Corpus) -> Iterator[str]:
    for part in corpus.part_counts:
        weight = f", weight {part.weight:g}" if part.weight != 1 else ""
        yield f"{part.split:<5} {part.pairs:>10,}  {_describe(part)}{weight}"
    credited = {
        manifest.name: manifest for manifest in filter(None, map(_manifest, corpus.part_counts))
    }
    for name, manifest in credited.items():
        yield f"Credit for {name}: {manifest.citation}. Terms: {manifest.terms}."


def _drops(corpus: Corpus) -> Iterator[str]:
    if not corpus.drops.counts:
        yield "nothing"
    for reason, count in corpus.drops.counts.most_common():
        yield f"{reason}: {count:,}, such as"
        yield from _show(corpus.drops.examples[reason], corpus)


def _sizes(corpus: Corpus) -> Iterator[str]:
    for name, pairs in corpus.splits.items():
        note = "  carved from train" if name in corpus.carved else ""
        if corpus.kind.running_text:
            note = f"  lines of {count_characters(pairs):,} characters{note}"
        elif blank := sum(not all(pair) for pair in pairs):
            note = f"  {blank:,} with a blank side"
        yield f"{name:<5} {len(pairs):>10,}{note}"


def _lengths(corpus: Corpus) -> Iterator[str]:
    percentiles = {"shortest": 0, "median": 50, "95%": 95, "longest": 100}
    sizes = {
        name: np.fromiter(map(len, chain.from_iterable(pairs)), np.int32).reshape(-1, 2).T
        for name, pairs in corpus.splits.items()
    }
    yield " " * 12 + "".join(f"{heading:>10}" for heading in percentiles)
    for name, pairs in corpus.splits.items():
        for side, counts in zip(corpus.kind.sides if pairs else (), sizes[name], strict=False):
            lengths = np.percentile(counts, list(percentiles.values()))
            yield f"{name:<5} {side:<6}" + "".join(f"{length:>10,.0f}" for length in lengths)
    if corpus.kind.parallel:
        ratio = np.median(sizes["train"][1] / sizes["train"][0])
        yield f"A training target is usually {ratio:.2f} times its source's length."


def _labels(corpus: Corpus) -> Iterator[str]:
    if split_labels := corpus.kind.split_labels:
        for label, count in count_labels(corpus.train, split_labels).most_common(MAX_SHOWN_LABELS):
            yield f"{count:>16,}  {label[:MAX_SHOWN_CHARACTERS]}"


def _overlaps(corpus: Corpus) -> Iterator[str]:
    known = corpus.find_in_train(map(source_key, corpus.dev + corpus.test))
    for name, pairs in corpus.splits.items():
        if pairs and name != "train" and not corpus.kind.running_text:
            shared = sum(source_key(pair) in known for pair in pairs)
            yield f"{name:<5} {shared:>10,}  of {len(pairs):,} ({shared / len(pairs):.1%})"


def _samples(corpus: Corpus) -> Iterator[str]:
    """Samples from the first pair to the last, since a lost line misaligns only later pairs."""
    for index in np.unique(np.linspace(0, len(corpus.train) - 1, SAMPLES, dtype=int)):
        yield f"{corpus.kind.examples.removesuffix('s')} {index + 1:,}"
        yield from _show(corpus.train[index], corpus)


def _show(pair: Pair, corpus: Corpus) -> Iterator[str]:
    for side, text in zip(corpus.kind.sides, pair, strict=False):
        more = "..." if len(text) > MAX_SHOWN_CHARACTERS else ""
        yield f"  {side}: {text[:MAX_SHOWN_CHARACTERS] or '(blank)'}{more}"


def _describe(part: PartCount) -> str:
    manifest = _manifest(part)
    return part.location + (f" ({manifest.title})" if manifest else "")


def _manifest(part: PartCount) -> Manifest | None:
    return find_manifest(part.location) if is_corpus_name(part.location) else None
