"""`export`: a model for TensorFlow alone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seq2rnn.cli import options
from seq2rnn.config.search import SEARCH, SearchConfig
from seq2rnn.messages import console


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
    """Write a SavedModel that takes raw text."""
    search = SearchConfig.of(beam=beam, length_penalty=length_penalty, margin=margin)
    if (task := options.settings_of(model).task) != "translate":
        options.refuse_for(model, task, **options.changed(search))
    worker = options.open_model(model, others, device, None, verbose)
    worker.export(folder, ids=ids, **search.model_dump(exclude_defaults=True))
    console.say(f"Wrote a SavedModel to {folder}.")
