"""`init`, `data` and `fit`: the way from a corpus to a model."""

import os
import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from seq2rnn.cli import options
from seq2rnn.errors import UserError
from seq2rnn.hardware import signals
from seq2rnn.io.lines import read_lines
from seq2rnn.messages import log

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
    from seq2rnn.io.atomic import write_text

    if config.exists():
        raise UserError(f"{config} exists already, and was left as it is. Give another name.")
    write_text(config, starter_config())
    log.info(f"Wrote {config}. Edit it, or try it as it is: {PROGRAM} fit {_quoted(config)}")


def data(
    config: options.ConfigFile,
    overrides: options.Overrides = None,
    dump: Annotated[SplitName | None, Option(help="Print a split's cleaned pairs as TSV.")] = None,
    cells: options.Cells = None,
) -> None:
    """Show what is read from the data, what is kept and what is dropped."""
    from seq2rnn.api.configuration import read_config
    from seq2rnn.corpus.loading import load_corpus
    from seq2rnn.corpus.summary import full_summary
    from seq2rnn.tasks.registry import TASKS

    options.import_cells(cells)
    checked = read_config(config, overrides or ())
    corpus = load_corpus(checked.data, TASKS[checked.task].corpus_kind)
    if dump:
        for pair in corpus.splits[dump]:
            print("\t".join(pair[: len(corpus.kind.sides)]))
    else:
        print(full_summary(corpus))


def fit(
    config: options.ConfigFile,
    overrides: options.Overrides = None,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Train a model. The same command again resumes."""
    from seq2rnn.api import fitting
    from seq2rnn.hardware.cluster import Cluster
    from seq2rnn.storage.run_folder import Run

    options.Runtime(device, threads, verbose, cells).start()
    try:
        folder = fitting.fit(config, overrides or (), device=device, threads=threads)
    except signals.Stopped:
        log.info(f"Stopped. To resume, run it again: {PROGRAM} {shlex.join(sys.argv[1:])}")
        raise
    if Cluster.from_environment().chief:
        _show_results(Run(folder), cells or [])


def _show_results(run: "Run", cells: list[Path]) -> None:
    """A few test outputs, the score, and what to try next."""
    from seq2rnn.metrics.stored import read_scores

    task, sentence = options.task_of(run.model), "Your text."
    if run.test_scores.exists():
        if (outputs := run.test.folder / task.output_file).exists():
            rows = list(zip(run.test.read(), read_lines(outputs), strict=True))
            sentence = rows[0][0].source
            for (source, reference), output in rows[:: len(rows) // EXAMPLES + 1]:
                log.info(f"\nSource     {source}\nModel      {output}\nReference  {reference}")
            log.info("")
        print(f"Test: {read_scores(run.test_scores).headline}", flush=True)

    here = Path.cwd()
    folder = run.folder.relative_to(here) if run.folder.is_relative_to(here) else run.folder
    name = _quoted(folder) + "".join(f" --cells {_quoted(path)}" for path in cells)
    command = task.command
    log.info(f"\nOpen {_quoted(folder / run.report.name)} to see how it went. Next, try:")
    if command == "generate":
        log.info(f"  {PROGRAM} generate {name} --prompt 'Your text'")
    else:
        log.info(f"  echo {shlex.quote(sentence)} | {PROGRAM} {command} {name}")
        log.info(f"  {PROGRAM} {command} {name} input.txt -o output.txt")
    if run.test_scores.exists():
        log.info(f"  {PROGRAM} evaluate {name}")
    log.info(f"  {PROGRAM} export {name} exported{' --onnx' * (command == 'translate')}")


def _quoted(path: Path) -> str:
    return shlex.quote(str(path))
