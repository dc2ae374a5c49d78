"""The `audit` command."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seq2rnn.cli import options


def audit(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder that `fit` wrote.")],
    worst: Annotated[int, Option(min=1, metavar="N", help="How many pairs to list.")] = 20,
    as_json: options.Json = False,
) -> None:
    """List the training pairs that are likeliest to be wrong, the worst first."""
    from seq2rnn.runs import auditing

    options.require_command(run, "translate")
    for found in auditing.audit(run, worst):
        if as_json:
            record = found._asdict() | {"score": round(found.score, 2)}
            print(json.dumps(record, ensure_ascii=False))
        else:
            print(f"{found.file}, line {found.line}: {found.reason}")
            print(f"  {found.source}\n  {found.target}\n")
