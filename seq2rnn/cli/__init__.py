"""The `seq2rnn` command: arguments in, messages out.

A command imports what it needs when it runs, so that the light ones start at once.
"""

import io
import os
import signal
import sys

import typer

from seq2rnn import console, signals
from seq2rnn.cli import evaluating, exporting, training, translating
from seq2rnn.errors import UserError

app = typer.Typer(
    help="Train a recurrent translation model on your own parallel text, and put it to work.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    training.init,
    training.data,
    training.fit,
    translating.translate,
    evaluating.evaluate,
    evaluating.score,
    exporting.export,
):
    app.command()(command)


def main() -> None:
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    with signals.handled_by(signals.stop):
        sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Runs one command line, and returns its exit status."""
    try:
        app(arguments, prog_name="seq2rnn")
    except SystemExit as exit_:
        return int(exit_.code or 0)
    except signals.Stopped as stopped:
        return 128 + stopped.number
    except UserError as error:
        console.say(f"Error: {error}")
    except OSError as error:
        console.say(f"Error: {error.filename or 'input or output'}: {error.strerror or error}.")
    return 2
