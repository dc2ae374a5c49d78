"""Looks at a sample of each split for text in the wrong language, or in a machine's form."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, NamedTuple

from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.files.corpora.catalogues import language_in_path
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text import conventions
from seq2rnn.text.identification import LetterModel, split_by_direction
from seq2rnn.text.languages import base_language, names_language
from seq2rnn.text.segment import Pair

SAMPLE_PAIRS = 2000
MAX_DAMAGED_SHARE = 0.02
MIN_PAIRS_FOR_HABITS = 5
MIN_PAIRS_TO_COMPARE = 20
MIN_PAIRS_FOR_LANGUAGES = 200
"""With fewer in a file, its letters say too little about its languages."""
MAX_FILE_WARNINGS = 3
LINES_TO_IDENTIFY = 200
MIN_BYTES_TO_IDENTIFY = 20
MIN_REVERSED_PAIRS, MIN_REVERSED_SHARE = 5, 0.02
CLEAR_GAP = 0.2
"""In nats for each byte."""

_DAMAGES = (
    (conventions.is_escaped, "have another tool's escapes or subword marks", "Give the raw text"),
    (
        conventions.is_mojibake,
        "were once read in the wrong encoding",
        "Check `encoding`, or get a sound copy",
    ),
)

Sides = list[list[str]]


class _Reference(NamedTuple):
    """The split or file that the others are compared with."""

    name: str
    targets: list[str]
    models: list[LetterModel]

    @classmethod
    def of(cls, name: str, sides: Sides) -> "_Reference":
        return cls(name, sides[1], list(map(LetterModel, sides)))


def check_text(corpus: Corpus) -> Iterator[str]:
    given = {
        name: pairs
        for name, pairs in {**corpus.splits, "dictionary": corpus.dictionary}.items()
        if pairs and name not in corpus.carved
    }
    samples = {name: _sides(pairs) for name, pairs in given.items()}
    for name, sides in samples.items():
        for side, lines in zip(corpus.kind.sides, sides, strict=False):
            yield from _damage(f"{name} {side}s", lines)
    if not corpus.kind.parallel:
        return
    train = samples.pop("train")
    if len(corpus.train) >= MIN_PAIRS_FOR_HABITS:
        yield from _habits(("train sources", "train targets"), train)
    yield from _wrong_language(train, corpus.direction)
    if len(corpus.dictionary) < MIN_PAIRS_TO_COMPARE:
        samples.pop("dictionary", None)
    if samples:
        yield from _unlike(_Reference.of("train", train), samples)
    files = {
        name: _sides(pairs)
        for name, pairs in corpus.samples.items()
        if len(pairs) >= MIN_PAIRS_TO_COMPARE
    }
    if len(files) > 1:
        largest = max(files, key=lambda name: len(files[name][0]))
        usual = _Reference.of(largest, files.pop(largest))
        unnamed = {x: sides for x, sides in files.items() if not _is_named_for(x, corpus.direction)}
        found = chain(_unlike(usual, files), _other_languages(usual, unnamed))
        yield from islice(found, MAX_FILE_WARNINGS)
        if any(_is_reversed(sides, usual.models) for sides in files.values()):
            del given["train"]  # The warning that names the file says more.
    if not names_language(*corpus.direction):
        for name, pairs in given.items():
            yield from _mixed_directions(name, pairs)


def _sides(pairs: Sequence[Pair]) -> Sides:
    return [list(filter(None, side)) for side in zip(*spread(pairs, SAMPLE_PAIRS), strict=True)]


def _is_named_for(file: str, languages: Sequence[str]) -> bool:
    """A catalogue's path is surer than its letters, since it may hold only names of places."""
    return any(names_language(language_in_path(file), language) for language in languages)


def _unlike(usual: _Reference, others: dict[str, Sides]) -> Iterator[str]:
    """A dictionary is often in lower case, and has no punctuation to tokenize."""
    for name, sides in others.items():
        if _is_reversed(sides, usual.models):
            yield (
                f"The sides of {name} look like the reverse of {usual.name}'s: its sources have "
                f"{excerpt(sides[0][0])}. Swap its files or its `columns`."
            )
        elif len(sides[1]) >= MIN_PAIRS_FOR_HABITS and name != "dictionary":
            yield from _habits(
                (f"{name} targets", f"{usual.name} targets"), [sides[1], usual.targets]
            )


def _other_languages(usual: _Reference, others: dict[str, Sides]) -> Iterator[str]:
    others = {x: sides for x, sides in others.items() if len(sides[0]) >= MIN_PAIRS_FOR_LANGUAGES}
    for name, sides in others.items():
        for side, model, lines in zip(Pair._fields, usual.models, sides, strict=True):
            if not (model.accepts(lines) or _is_reversed(sides, usual.models)):
                yield (
                    f"The {side}s of {name} do not look like those of {usual.name}. If they are "
                    f"in another language, give that part its `{side}_language`."
                )


def _damage(where: str, lines: Sequence[str]) -> Iterator[str]:
    for is_damaged, fault, remedy in _DAMAGES:
        if len(found := list(filter(is_damaged, lines))) > MAX_DAMAGED_SHARE * len(lines):
            share = len(found) / len(lines)
            yield f"{share:.0%} of the {where} {fault}: {excerpt(found[0])}. {remedy}."


def _habits(names: tuple[str, str], sides: Sides) -> Iterator[str]:
    for habit in (conventions.TOKENIZED, conventions.LOWER_CASED):
        for side, other in ((0, 1), (1, 0)):
            if example := habit.example(sides[side], sides[other]):
                yield (
                    f"The {names[side]} are {habit.name}, and the {names[other]} are not: "
                    f"{excerpt(example)}. Give text as people write it."
                )


def _is_reversed(sides: Sides, models: list[LetterModel]) -> bool:
    as_given, swapped = (
        sum(model.surprise(lines) for model, lines in zip(models, order, strict=True))
        for order in (sides, sides[::-1])
    )
    return all(sides) and swapped + 2 * CLEAR_GAP < as_given


def _mixed_directions(name: str, pairs: Sequence[Pair]) -> Iterator[str]:
    """The sample is random, since evenly spaced rows of a dialogue may all be one speaker's."""
    rows = random.Random(0).sample(range(len(pairs)), min(len(pairs), SAMPLE_PAIRS))
    sample = [pair for pair in (pairs[row] for row in sorted(rows)) if all(map(_is_long, pair))]
    if len(sample) < MIN_PAIRS_TO_COMPARE:
        return
    usual, others = split_by_direction(sample)
    if len(others) < max(MIN_REVERSED_PAIRS, MIN_REVERSED_SHARE * len(sample)):
        return
    if _is_reversed(_sides(others), list(map(LetterModel, _sides(usual)))):
        yield (
            f"The {name} pairs seem to mix both directions: about "
            f"{len(others) / (len(usual) + len(others)):.0%} of them are the reverse of the rest. "
            f"One source is {excerpt(usual[0].source)}, and another is "
            f"{excerpt(others[0].source)}. Give each language one column or file, or add the "
            "columns `source_language` and `target_language` to say what each row holds."
        )


def _is_long(line: str) -> bool:
    return len(line.encode()) >= MIN_BYTES_TO_IDENTIFY


def _wrong_language(sides: Sides, languages: Sequence[str]) -> Iterator[str]:
    """Warns of a side if the identifier knows its language, but finds that in few of its lines."""
    try:
        identifier = _identifier()
    except OSError:  # It unpacks its model into a temporary file, and the disk may be full.
        return
    known = {base_language(label) for label in identifier.nb_classes}
    for side, lines, language in zip(Pair._fields, sides, languages, strict=True):
        long = [line[:300] for line in lines if _is_long(line)]
        long = long[:: len(long) // LINES_TO_IDENTIFY + 1]
        if base_language(language) not in known or len(long) < MIN_PAIRS_FOR_HABITS:
            continue
        found = Counter(base_language(identifier.classify(line)[0]) for line in long)
        if found[base_language(language)] < 0.1 * len(long):
            [(likeliest, count)] = found.most_common(1)
            guess = f" but like {likeliest}" if count > 0.7 * len(long) else ""
            yield (
                f"The train {side}s do not look like {language}{guess}: {excerpt(long[0])}. Check "
                f"`data.{side}_language`, and the order of the files or columns."
            )


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
