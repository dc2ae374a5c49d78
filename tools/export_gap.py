"""Measures how much chrF a SavedModel loses against `translate`, on several kinds of text.

    tools/run python tools/export_gap.py MODEL SOURCES REFERENCES

The kinds are generated from the given lines. Names go into both sides, before the final mark.
"""

import argparse
import random
import re
import string
import tempfile
from collections.abc import Callable, Sequence

import tensorflow as tf
from sacrebleu import corpus_chrf
from tabulate import tabulate

import seq2rnn
from seq2rnn.files.lines import read_aligned
from seq2rnn.hardware.process import tune_process

NAMES = ["Okonkwo", "Priya Raman", "John", "Mary Brown", "O'Brien", "Dr. Lindqvist", "Xiaoming"]
SENTENCES_OF_A_PARAGRAPH = 4

Lines = Sequence[str]


def paragraphs(lines: Lines) -> list[str]:
    size = SENTENCES_OF_A_PARAGRAPH
    return [" ".join(lines[start : start + size]) for start in range(0, len(lines), size)]


def with_names(lines: Lines, preposition: str) -> list[str]:
    chance = random.Random(1)
    return [
        re.sub(r" ?([.!?]*)$", rf" {preposition} {chance.choice(NAMES)}\1", line, count=1)
        for line in lines
    ]


def kinds(sources: Lines, references: Lines) -> dict[str, tuple[Lines, Lines]]:
    return {
        "Plain": (sources, references),
        "Capitals": ([x.upper() for x in sources], [x.upper() for x in references]),
        "Title Case": (list(map(string.capwords, sources)), references),
        "Paragraphs": (paragraphs(sources), paragraphs(references)),
        "Names": (with_names(sources, "with"), with_names(references, "mit")),
    }


def compare(
    sources: Lines, references: Lines, ways: Sequence[Callable[[Lines], Lines]], examples: int
) -> list[float]:
    """Both ways' chrF, their difference, and the percentage of lines on which they agree."""
    results = [translate(sources) for translate in ways]
    different = [texts for texts in zip(sources, *results, strict=True) if texts[1] != texts[2]]
    for texts in different[:examples]:
        print(*texts, sep="\n  ")
    first, second = (corpus_chrf(texts, [references]).score for texts in results)
    return [first, second, first - second, 100 - 100 * len(different) / len(sources)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "sources", "references"):
        parser.add_argument(name)
    parser.add_argument("--lines", type=int, help="how many lines to use")
    parser.add_argument("--examples", type=int, default=0, help="how many differences to show")
    arguments = parser.parse_args()
    tune_process(threads=None, verbose=False)
    translator = seq2rnn.load(arguments.model)
    with tempfile.TemporaryDirectory() as folder:
        translator.export(folder)
        saved = tf.saved_model.load(folder)

    def serve(lines: Lines) -> Lines:
        texts = saved.signatures["serving_default"](text=tf.constant(lines))["translation"]
        return [text.decode() for text in texts.numpy()]

    sides = (x[: arguments.lines] for x in read_aligned([arguments.sources, arguments.references]))
    rows = [
        [name, len(pair[0]), *compare(*pair, [translator.translate, serve], arguments.examples)]
        for name, pair in kinds(*sides).items()
    ]
    header = ["Kind", "Lines", "`translate`", "SavedModel", "Lost", "Same lines, %"]
    print(tabulate(rows, header, "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
