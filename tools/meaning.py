"""Measures how much of a source's meaning an English to German model keeps.

    tools/run python tools/meaning.py MODEL SOURCES REFERENCES

SOURCES is a file of English captions. Each kind of line is generated from up to 300 of them, by
putting in a negation, a name, a label or a second sentence.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any, NamedTuple

from sacrebleu import corpus_bleu, corpus_chrf, sentence_chrf
from tabulate import tabulate

import seq2rnn
from seq2rnn.files.lines import read_aligned
from seq2rnn.hardware.process import tune_process

LINES = 300
FIRST_NAMES = (
    "John James Mary Robert Michael Linda David William Richard Susan Thomas Sarah Mark Paul Tom "
    "Ben Anna Emma Lisa Peter Jack Bill Sam Max Bob Frank Grace Laura Kevin Julia"
)
SURNAMES = "Brown White Black Green Young King Hill Baker Cook Hunter Walker Wood Stone Long Bell"
LABELS = ["Note", "Warning", "JOHN", "Anna", "Caption", "Photo 3", "MAN", "Tip", "Question"]
JOINTS = [" ", " 😀 ", " in the U.S. ", " in size M. ", ", "]

chance = random.Random(1)


class Case(NamedTuple):
    source: str
    has_survived: Callable[[str], object]


def negations(sources: list[str], _: Any) -> Iterator[Case]:
    for source in sources:
        negation = chance.choice([r" \1 not ", r" \1 not ", r" \1n't "])
        text, count = re.subn(r" (is|are) (?=\w+ing\b)", negation, source, count=1)
        if count:
            yield Case(text, re.compile(r"(?i)\b(?:nicht|kein)").search)


def names(sources: list[str], _: Any) -> Iterator[Case]:
    for source in sources:
        first, last = chance.choice(FIRST_NAMES.split()), chance.choice(SURNAMES.split())
        name = chance.choice([first, first, f"{first} {last}", f"Mr. {last}"])
        text, count = re.subn(r"^A (?:man|woman|boy|girl|person)\b", name, source)
        if not count:
            text = f"{source.rstrip('. ')} with {name}."
        yield Case(text, re.compile(rf"\b{name.removeprefix('Mr. ')}").search)


def labels(sources: list[str], _: Any) -> Iterator[Case]:
    """A label survives if the translation opens with up to three words and a colon."""
    for source in sources:
        yield Case(f"{chance.choice(LABELS)}: {source}", re.compile(r"(?:\S+ ){0,2}\S+: \w").match)


def two_sentences(sources: list[str], translator: Any) -> Iterator[Case]:
    """A sentence survives if half of the longer words of its own translation are there."""
    words = [set(re.findall(r"\w{4,}", text.lower())) for text in translator.translate(sources)]
    for number in range(len(sources) - 1):
        first, second = sources[number].rstrip(". "), sources[number + 1]
        joint = chance.choice(JOINTS)
        if joint in (" ", ", ") and chance.random() < 0.5:
            second = second[0].lower() + second[1:]

        def has_both(text: str, both: list[set[str]] = words[number : number + 2]) -> bool:
            return all(2 * sum(word in text.lower() for word in x) >= len(x) for x in both)

        yield Case(first + joint + second, has_both)


def measure_kinds(translator: Any, sources: list[str], examples: int) -> str:
    rows = []
    for make in (negations, names, labels, two_sentences):
        cases = list(make(sources if make is negations else sources[:LINES], translator))[:LINES]
        results = [best for (best,) in translator.search([case.source for case in cases])]
        kept = [bool(case.has_survived(x.text)) for case, x in zip(cases, results, strict=True)]
        is_silent = [not (ok or x.warnings) for ok, x in zip(kept, results, strict=True)]
        rows.append([make.__name__, len(cases), f"{fmean(kept):.1%}", f"{fmean(is_silent):.1%}"])
        for number in [n for n, ok in enumerate(kept) if not ok][:examples]:
            print(cases[number].source, results[number].text, results[number].warnings, sep="\n  ")
    return tabulate(rows, ["Kind", "Lines", "Survives", "Lost with no warning"], "github")


def measure_plain(translator: Any, sources: list[str], references: list[str]) -> str:
    results = [best for (best,) in translator.search(sources)]
    texts = [result.text for result in results]
    qualities: dict[bool, list[float]] = {True: [], False: []}
    for result, reference in zip(results, references, strict=True):
        qualities[bool(result.warnings)].append(sentence_chrf(result.text, [reference]).score)
    bleu, chrf = (score(texts, [references]).score for score in (corpus_bleu, corpus_chrf))
    return (
        f"Plain lines: BLEU {bleu:.2f}, chrF {chrf:.2f}. {len(qualities[True]) / len(texts):.1%} "
        f"have a warning. Their mean chrF is {fmean(qualities[True] or [0]):.1f}, and that of the "
        f"others {fmean(qualities[False]):.1f}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "sources", "references"):
        parser.add_argument(name)
    parser.add_argument("--examples", type=int, default=0, help="how many losses to show")
    arguments = parser.parse_args()
    tune_process(threads=None, verbose=False)
    translator = seq2rnn.load(arguments.model)
    sources, references = read_aligned([arguments.sources, arguments.references])
    print(measure_kinds(translator, sources, arguments.examples), end="\n\n")
    print(measure_plain(translator, sources, references))


if __name__ == "__main__":
    main()
