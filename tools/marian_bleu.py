"""Gives Marian a budget of minutes on Multi30k English to German, and scores its test split.

    tools/run python tools/marian_bleu.py

The model, the recipe and the tokenizer are those of `benchmark.py`, which must have run before.
Marian needs the machine to itself.
"""

import argparse
from pathlib import Path

from benchmarking.toolkits import CONFIG, Marian, Seq2rnn, decode

from seq2rnn.corpus.loading import load_corpus
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.hardware.process import available_cores
from seq2rnn.runs.configuration import read_config
from seq2rnn.tasks.translation import TranslationTask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/benchmark"), help="work folder")
    parser.add_argument("--minutes", type=float, default=20)
    arguments = parser.parse_args()
    work, threads = arguments.work.absolute(), available_cores()
    marian = Marian(work, threads, Seq2rnn(work / "seq2rnn", threads).tokenizer)
    if not (marian.python.exists() and marian.tokenizer.exists()):
        parser.error(f"{work} is not prepared: run tools/benchmark.py first")

    marian.folder = work / "marian-by-minutes"
    training = marian.train(marian.folder, steps=10**9, seconds=60 * arguments.minutes)
    sources, references = zip(
        *load_corpus(read_config(CONFIG).data, TranslationTask.corpus_kind).test, strict=True
    )
    translations = decode(marian, sources)["beam_translations"]
    print(f"Trained at {training.tokens_per_second:,.0f} target tokens/s.")
    for moses in (False, True):
        print(Scorer("de", moses=moses).evaluate(translations, [references]))


if __name__ == "__main__":
    main()
