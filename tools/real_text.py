"""Measures how a model copes with text as people write it.

    tools/run python tools/real_text.py MODEL SOURCES REFERENCES

SOURCES is a file of plain English sentences. The first table changes each in a way that means
nothing, and gives the BLEU, ignoring case, once what was added has been taken out again. For the
second, each sentence gets a generated phrase with one generated string in it.
"""

import argparse
import random
import re
import string
from collections.abc import Callable
from typing import Any

from sacrebleu import corpus_bleu
from tabulate import tabulate

import seq2rnn
from seq2rnn.files.lines import read_aligned
from seq2rnn.hardware.process import tune_process

SENTENCES_WITH_STRINGS = 300

chance = random.Random(1)


def at_a_word(change: Callable[[str], str]) -> Callable[[str], str]:
    """Changes one word of a sentence, but not its first."""

    def apply(sentence: str) -> str:
        word = chance.choice(list(re.finditer(r"(?<= )[a-z]{3,}\b", sentence)) or [None])
        if word is None:
            return f"{sentence} {change('too')}"
        return sentence[: word.start()] + change(word[0]) + sentence[word.end() :]

    return apply


def with_typographic_quotes(sentence: str) -> str:
    return re.sub(r'"([^"]*)"', r"“\1”", sentence).replace("'", "’")


# Each change, and the strings that it adds, which the translation must have exactly once.
CHANGES: dict[str, tuple[Callable[[str], str], list[str]]] = {
    "None": (str, []),
    "All capitals": (str.upper, []),
    "Title Case": (str.title, []),
    "All lower case": (str.lower, []),
    "One word in capitals": (at_a_word(str.upper), []),
    "No-break spaces": (lambda x: x.replace(" ", "\xa0", 3), []),
    "A soft hyphen": (at_a_word(lambda x: f"{x[:2]}\xad{x[2:]}"), []),
    "A zero-width space": (at_a_word(lambda x: f"{x}\u200b"), []),
    "Ligatures": (lambda x: x.replace("fi", "ﬁ").replace("fl", "ﬂ"), []),
    "Curly quotes": (with_typographic_quotes, []),
    "A bullet": (lambda x: f"  • {x}", ["  • "]),
    "An emoji at the end": (lambda x: f"{x} 🐶", [" 🐶"]),
    "An emoji inside": (at_a_word(lambda x: f"{x} 😊"), [" 😊"]),
    "Tags around it all": (lambda x: f"<i>{x}</i>", ["<i>", "</i>"]),
    "Tags around a word": (at_a_word(lambda x: f"<b>{x}</b>"), ["<b>", "</b>"]),
}


def word() -> str:
    syllables = range(chance.randint(2, 3))
    return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in syllables)


def one_of(*forms: str) -> Callable[[], str]:
    """In a form, 0 stands for a digit and _ for a word."""

    def fill(match: re.Match[str]) -> str:
        return word() if match[0] == "_" else chance.choice(string.digits[1:])

    return lambda: re.sub("[0_]", fill, chance.choice(forms))


PEOPLE = ["{} in {}.", "{} with {}.", "{} while {} watches.", "{1} says that {0}."]
STRINGS: dict[str, tuple[Callable[[], str], list[str]]] = {
    "Numbers": (
        one_of("0", "000", "1900", "0.0", "0,000", "10:30", "-0", "$00", "00%", "0–00", "٤٢"),
        ["{} with the number {}.", "{} in front of {} people.", "{} for {} days."],
    ),
    "Addresses and files": (
        one_of("https://_.example/_?id=00", "www._.example", "_._@_.example", "_.pdf", "#_"),
        ["{} on {}.", "{}, see {} for more.", "{} with {} on a sign."],
    ),
    "Placeholders": (
        one_of("%s", "%(_)s", "%1$s", "{0}", "{_:.1f}", "${_}", "{{_}}", "[X0X]", "@_"),
        PEOPLE,
    ),
    "Words in other scripts": (one_of("Москва", "你好", "Αθήνα", "القاهرة"), PEOPLE),
    "Unseen names": (lambda: word().title(), PEOPLE),
}


def measure_changes(translator: Any, sources: list[str], references: list[str]) -> str:
    rows = []
    for name, (change, additions) in CHANGES.items():
        outputs = translator.translate(list(map(change, sources)))
        once = [all(text.count(added) == 1 for added in additions) for text in outputs]
        for added in additions:
            outputs = [text.replace(added, "") for text in outputs]
        upper = [[text.upper() for text in side] for side in (outputs, references)]  # ß is SS.
        bleu = corpus_bleu(upper[0], upper[1:]).score
        rows.append([name, bleu, f"{sum(once) / len(once):.1%}" if additions else ""])
    return tabulate(rows, ["Change", "BLEU", "There exactly once"], "github", floatfmt=".1f")


def measure_strings(translator: Any, sources: list[str]) -> str:
    sentences = [x[0].lower() + x[1:].rstrip(" .!?") for x in sources[:SENTENCES_WITH_STRINGS]]
    rows = []
    for name, (make, frames) in STRINGS.items():
        strings = [make() for _ in sentences]
        texts = [chance.choice(frames).format(*x) for x in zip(sentences, strings, strict=True)]
        texts = [x[0].upper() + x[1:] if x[0].isascii() else x for x in texts]
        results = list(zip(strings, translator.search(texts), strict=True))
        # A number with groups of digits may get the target's separator.
        kept = [text.replace(",", ".") in best.text.replace(",", ".") for text, (best,) in results]
        is_appended = ["span_appended" in best.warnings for _, (best,) in results]
        placed = [ok and not late for ok, late in zip(kept, is_appended, strict=True)]
        rows.append([name, *(f"{sum(found) / len(texts):.1%}" for found in (kept, placed))])
    return tabulate(rows, ["String", "Survives", "Placed by the model"], "github")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "sources", "references"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    tune_process(threads=None, verbose=False)
    translator = seq2rnn.load(arguments.model)
    sources, references = read_aligned([arguments.sources, arguments.references])
    print(measure_changes(translator, sources, references), end="\n\n")
    print(measure_strings(translator, sources))


if __name__ == "__main__":
    main()
