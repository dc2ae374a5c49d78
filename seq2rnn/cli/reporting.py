"""`report`: a page that shows how a run went, or is going."""

from pathlib import Path
from typing import Annotated

from typer import Argument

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
    from seq2rnn.storage.model_files import run_files
    from seq2rnn.storage.run_folder import Run

    folder = folder.expanduser()
    run = Run(
        folder.parent if folder.name == "model" and not Run(folder).config.exists() else folder
    )
    if not (run.config.is_file() and run.metrics.is_file()):
        raise UserError(
            f"{folder} is not a run that has begun to train. Give the `output` of a `fit`."
        )
    check_output(run.report, {"a part of the run": run_files(run), "a file of cells": cells or []})
    trained = run.model.is_dir()
    write_report(
        run, options.Runtime(device, threads, verbose, cells).load(run.model) if trained else None
    )
    log.info(f"Wrote {run.report}.")
