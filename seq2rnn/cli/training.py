"""`init`, `data` and `fit`: the way from a corpus to a model."""

import json
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seq2rnn import console, signals
from seq2rnn.cli import options
from seq2rnn.errors import UserError
from seq2rnn.runtime import tune_process

EXAMPLES = 3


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
    console.say(f"Wrote {config}. Edit it, or try it as it is: seq2rnn fit {_quoted(config)}")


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

    tune_process(threads, verbose)
    try:
        folder = fitting.fit(config, overrides or (), device=device, threads=threads)
    except signals.Stopped:
        command = shlex.join(["seq2rnn", "fit", str(config), *(overrides or ())])
        console.say(f"Stopped, with the work so far saved. To resume, run it again: {command}")
        raise
    _show_results(folder)


def _show_results(folder: Path) -> None:
    from seq2rnn.data.lines import read_aligned
    from seq2rnn.storage.run_folder import Run

    run, sentence = Run(folder), "Some text."
    name = _quoted(folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder)
    commands = [
        f"seq2rnn translate {name} input.txt -o output.txt",
        f"seq2rnn export {name} exported",
    ]
    if run.test_scores.exists():
        scores = json.loads(run.test_scores.read_bytes())
        files = [run.test_source, run.test_translation, run.test_reference]
        rows = list(zip(*read_aligned(files), strict=True))
        for sentence, translation, reference in rows[:: len(rows) // EXAMPLES + 1]:
            console.say(
                f"\nSource     {sentence}\nModel      {translation}\nReference  {reference}"
            )
        console.say("")
        print(
            f"Test: BLEU {scores['bleu']:.2f}, chrF {scores['chrf']:.2f} on "
            f"{scores['sentences']:,} sentences ({scores['signature']})",
            flush=True,
        )
        commands.insert(0, f"echo {shlex.quote(sentence)} | seq2rnn translate {name}")
        commands.insert(-1, f"seq2rnn evaluate {name}")
    console.say("\n  ".join(["\nNext, try:", *commands]))


def _quoted(path: Path) -> str:
    return shlex.quote(str(path))
