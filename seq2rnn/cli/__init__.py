"""The `seq2rnn` command: arguments in, messages out.

Only the module of the command that runs is imported, so that it starts quickly.
"""

import gc
import io
import os
import sys

from seq2rnn.cli.commands import run_command
from seq2rnn.errors import UserError
from seq2rnn.hardware import signals
from seq2rnn.hardware.libraries import explaining_broken_imports
from seq2rnn.messages import log


def main() -> None:
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    # Pydantic would search every installed package for plug-ins, and NumPy would start a thread
    # for each core, whatever --threads says.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # TensorFlow makes a million objects that live to the end. Searching them for garbage would
    # take a second at the start, and another at the exit.
    gc.set_threshold(200_000)
    with signals.handled_by(signals.stop):
        status = run(sys.argv[1:])
    gc.freeze()
    for descriptor in (1, 2):  # Python would try again to flush what a closed pipe has refused.
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    sys.exit(status)


@log.printed()
def run(arguments: list[str]) -> int:
    """Runs one command line, and returns its exit status. A closed output pipe is no error."""
    try:
        try:
            with explaining_broken_imports():
                run_command(arguments)
        finally:
            sys.stdout.flush()
    except SystemExit as exit_:
        return 0 if isinstance(exit_.__context__, BrokenPipeError) else int(exit_.code or 0)
    except BrokenPipeError:
        return 0
    except UserError as error:
        log.LOGGER.error(f"Error: {error}")
    except OSError as error:
        log.LOGGER.error(
            f"Error: {error.filename or 'input or output'}: {error.strerror or error}."
        )
    return 2
