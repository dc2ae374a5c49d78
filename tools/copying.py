"""Measures how often numbers, URLs, e-mail addresses and unseen names survive translation.

    tools/run python tools/copying.py MODEL SOURCES [--export FOLDER]

Each of the SOURCES, a file of English sentences, gets a generated phrase that holds one string of
the kind. The string survives if the translation has it unchanged. With --export, the translations
come from that SavedModel.
"""

import argparse
import random
import re
import string
from collections.abc import Callable

from tabulate import tabulate

import seq2rnn
from seq2rnn.hardware.process import tune_process
from seq2rnn.io.lines import read_lines

SENTENCES = 300

chance = random.Random(1)


def word() -> str:
    syllables = range(chance.randint(2, 3))
    return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in syllables)


def number() -> str:
    form = chance.choice(["#", "##", "###", "19##", "#####", "#.#", "#,###", "1#:3#"])
    return re.sub("#", lambda _: chance.choice(string.digits[1:]), form)


def url() -> str:
    path = chance.choice(["", f"/{word()}", f"/{word()}?id={chance.randrange(999)}"])
    return f"{chance.choice(['https://', 'http://www.', 'www.'])}{word()}.example{path}"


KINDS: dict[str, tuple[Callable[[], str], list[str]]] = {
    "Numbers": (number, ["{} with the number {}.", "{} in front of {} people.", "{} for {} days."]),
    "URLs": (url, ["{} on {}.", "{}, see {} for more.", "{}: {}"]),
    "E-mail addresses": (
        lambda: f"{word()}.{word()}@{word()}.example",
        ["{} and writes to {}.", "{}, says {}.", "{} with {} on a sign."],
    ),
    "Unseen names": (lambda: word().title(), ["{} in {}.", "{} with {}.", "{} while {} watches."]),
}


def exported(folder: str) -> Callable[[list[str]], list[str]]:
    import tensorflow as tf
    import tensorflow_text  # noqa: F401  Registers the tokenizer's ops.

    model = tf.saved_model.load(folder)
    return lambda texts: [x.decode() for x in model.serve(texts)["translation"].numpy()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("sources")
    parser.add_argument("--export")
    arguments = parser.parse_args()
    tune_process(threads=None, verbose=False)
    translator = seq2rnn.load(arguments.model)
    translate = exported(arguments.export) if arguments.export else translator.translate
    sentences = [line.rstrip(" .!?") for line in read_lines(arguments.sources)][:SENTENCES]
    rows = []
    for kind, (make, frames) in KINDS.items():
        strings = [make() for _ in sentences]
        texts = [chance.choice(frames).format(*x) for x in zip(sentences, strings, strict=True)]
        kept = map(str.__contains__, translate(texts), strings)
        pieces = ["".join(best.pieces) for (best,) in translator.search(texts)]
        placed = map(str.__contains__, pieces, strings)
        rows.append([kind, *(f"{sum(found) / len(texts):.1%}" for found in (kept, placed))])
    print(tabulate(rows, ["", "Survive", "Placed by the model"], "github"))


if __name__ == "__main__":
    main()
