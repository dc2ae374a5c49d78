"""`export`: a model for TensorFlow alone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seq2rnn import console
from seq2rnn.cli import options
from seq2rnn.config.search import SEARCH, SearchConfig


def export(
    model: options.Model,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to write it.")],
    ids: Annotated[bool, Option("--ids", help="From ids to ids, with core ops only.")] = False,
    others: options.Others = None,
    beam: options.Beam = SEARCH.beam,
    length_penalty: options.LengthPenalty = SEARCH.length_penalty,
    margin: options.Margin = SEARCH.margin,
    device: options.Device = None,
    verbose: options.Verbose = False,
) -> None:
    """Write a SavedModel that translates raw text."""
    search = SearchConfig.of(beam=beam, length_penalty=length_penalty, margin=margin)
    translator = options.open_model(model, others, device, None, verbose)
    translator.export(folder, ids=ids, **search.model_dump())
    console.say(f"Wrote a SavedModel to {folder}.")
