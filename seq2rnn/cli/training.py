"""`init`, `data` and `fit`: the way from a corpus to a model."""

import json
import os
import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from seq2rnn import console, signals
from seq2rnn.cli import options
from seq2rnn.data.lines import read_aligned
from seq2rnn.errors import UserError
from seq2rnn.runtime import tune_process

if TYPE_CHECKING:
    from seq2rnn.storage.run_folder import Run

EXAMPLES = 3
PROGRAM = os.environ.get("SEQ2RNN_COMMAND", "seq2rnn")
"""How the user starts seq2rnn, for the commands that it suggests. `tools/run` sets it."""


class SplitName(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"


def init(
    config: Annotated[Path, Argument(metavar="[CONFIG]", help="Where.")] = Path("config.yaml"),
) -> None:
    """Write a commented config to start from."""
    from seq2rnn.config.template import starter_config
    from seq2rnn.storage.atomic import write_text

    if config.exists():
        raise UserError(f"{config} exists already, and was left as it is. Give another name.")
    write_text(config, starter_config())
    console.say(f"Wrote {config}. Edit it, or try it as it is: {PROGRAM} fit {_quoted(config)}")


def data(
    config: options.ConfigFile,
    overrides: options.Overrides = None,
    dump: Annotated[SplitName | None, Option(help="Print a split's cleaned pairs as TSV.")] = None,
) -> None:
    """Show what is read from the data, what is kept and what is dropped."""
    from seq2rnn.config.loading import load_config
    from seq2rnn.data.corpus import load_corpus
    from seq2rnn.data.summary import full_summary

    corpus = load_corpus(load_config(config, overrides or ()).data)
    if dump:
        for source, target in corpus.splits[dump]:
            print(f"{source}\t{target}")
    else:
        print(full_summary(corpus))


def fit(
    config: options.ConfigFile,
    overrides: options.Overrides = None,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
) -> None:
    """Train a model. The same command again resumes."""
    from seq2rnn.api import fitting
    from seq2rnn.storage.run_folder import Run

    tune_process(threads, verbose)
    try:
        folder = fitting.fit(config, overrides or (), device=device, threads=threads)
    except signals.Stopped:
        console.say(f"Stopped. To resume, run it again: {PROGRAM} {shlex.join(sys.argv[1:])}")
        raise
    _show_results(Run(folder))


def _show_results(run: "Run") -> None:
    """A few test translations, the score, and what to try next."""
    sentence = "Your text."
    if run.test_scores.exists():
        files = [run.test_source, run.test_translation, run.test_reference]
        rows = list(zip(*read_aligned(files), strict=True))
        sentence = rows[0][0]
        for row in rows[:: len(rows) // EXAMPLES + 1]:
            console.say("\nSource     {}\nModel      {}\nReference  {}".format(*row))
        console.say("")
        scores = json.loads(run.test_scores.read_bytes())
        score = "Test: BLEU {bleu:.2f}, chrF {chrf:.2f} on {sentences:,} sentences ({signature})"
        print(score.format(**scores), flush=True)

    here = Path.cwd()
    name = _quoted(run.folder.relative_to(here) if run.folder.is_relative_to(here) else run.folder)
    console.say("\nNext, try:")
    console.say(f"  echo {shlex.quote(sentence)} | {PROGRAM} translate {name}")
    console.say(f"  {PROGRAM} translate {name} input.txt -o output.txt")
    if run.test_scores.exists():
        console.say(f"  {PROGRAM} evaluate {name}")
    console.say(f"  {PROGRAM} export {name} exported")


def _quoted(path: Path) -> str:
    return shlex.quote(str(path))
