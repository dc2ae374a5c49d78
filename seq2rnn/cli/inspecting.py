"""`report` and `audit`: how a run went, and which of its pairs look wrong."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seq2rnn.cli import options
from seq2rnn.errors import UserError
from seq2rnn.files.outputs import check_output
from seq2rnn.messages import log


def report(
    folder: Annotated[Path, Argument(metavar="RUN", help="A run's folder.")],
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Write a run's report.html again. It works while the run goes on, too."""
    from seq2rnn.runs.report.page import write_report
    from seq2rnn.storage.run_folder import Run

    folder = folder.expanduser()
    run = Run(folder)
    if folder.name == "model" and not run.config.exists():
        run = Run(folder.parent)
    if not (run.config.is_file() and run.metrics.is_file()):
        raise UserError(
            f"{folder} is not a run that has begun to train. Give the `output` of a `fit`."
        )
    check_output(run.report, {"a part of the run": run.files, "a file of cells": cells or []})
    runtime = options.Runtime(device, threads, verbose, cells)
    write_report(run, runtime.load(run.model) if run.model.is_dir() else None)
    log.info(f"Wrote {run.report}.")


def audit(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder that `fit` wrote.")],
    worst: Annotated[int, Option(min=1, metavar="N", help="How many pairs to list.")] = 20,
    as_json: options.Json = False,
    threads: options.Threads = None,
) -> None:
    """List the training pairs that are likeliest to be wrong, the worst first.

    It uses one thread.
    """
    from seq2rnn.runs import auditing

    options.require_command(run, "translate")
    for found in auditing.audit(run, worst):
        if as_json:
            record = found._asdict() | {"score": round(found.score, 2)}
            print(json.dumps(record, ensure_ascii=False))
        else:
            print(f"{found.file}, line {found.line}: {found.reason}")
            print(f"  {found.source}\n  {found.target}\n")
