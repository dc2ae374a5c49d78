"""`serve`: LibreTranslate's API, and a page for people."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seq2rnn.cli import options
from seq2rnn.config.options import SEARCH
from seq2rnn.errors import UserError
from seq2rnn.files.outputs import check_output
from seq2rnn.hardware.threads import thread_count


def serve(
    models: Annotated[
        list[Path], Argument(metavar="MODEL...", help="Runs' folders, or model/ folders in them.")
    ],
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 opens it to the network.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="With 0, any free port.")] = 5000,
    api_key: Annotated[
        str | None,
        Option(metavar="KEY", envvar="SEQ2RNN_API_KEY", help="Translate only for those with it."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="On loopback, answer to this name too. Repeatable."),
    ] = None,
    others: options.Others = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    corrections: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep users' corrections in this table, and use them at once."),
    ] = None,
    keep: options.Keep = None,
    beam: options.Beam = SEARCH.beam,
    length_penalty: options.LengthPenalty = None,
    margin: options.Margin = SEARCH.margin,
    consensus: options.Consensus = None,
    engine: options.Engine = "auto",
    int8: options.Int8 = False,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Serve a page for translating, and LibreTranslate's API."""
    search = options.search_options(
        beam=beam, length_penalty=length_penalty, margin=margin, consensus=consensus
    )
    if api_key is not None and (not api_key or api_key != api_key.strip()):
        raise UserError("--api-key is empty, or has a space at one end. Give a long, random word.")
    if others and models[1:]:
        raise UserError("--with makes an ensemble with one MODEL, but there are several. Give one.")
    for model in models:
        options.require_command(model, "translate")
    if corrections:
        if corrections.is_dir():
            raise UserError(f"--corrections is the folder {corrections}. Give a file.")
        check_output(corrections, {"the glossary": [glossary], "the memory": [memory]})

    from seq2rnn.runs.loading import load
    from seq2rnn.server import running
    from seq2rnn.server.directions import Directions

    with running.listen(host, port) as listener:
        options.Runtime(device, threads, verbose, cells).start()
        # The server has threads of its own, so each model gets only one.
        open_model = partial(load, device=device, threads=1, engine=engine, int8=int8)
        workers = thread_count(threads) - 1
        loaded = [open_model(model, *others or (), workers=workers) for model in models]
        directions = Directions(loaded, search, glossary, memory, keep or (), bool(corrections))
        hosts = [host, *(allow_host or ())]
        running.serve(listener, directions, api_key, hosts, thread_count(threads), corrections)
