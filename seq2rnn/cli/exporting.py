"""`export`: a model to serve with TensorFlow alone, or to hand on without it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seq2rnn.cli import options
from seq2rnn.config.options import SEARCH
from seq2rnn.files.outputs import check_output_folder
from seq2rnn.messages import log


def export(
    model: options.Model,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to write it.")],
    ids: Annotated[bool, Option("--ids", help="From ids to ids, with core ops only.")] = False,
    onnx: Annotated[
        bool, Option("--onnx", help="A folder for ONNX Runtime, with a model card.")
    ] = False,
    int8: Annotated[bool, Option("--int8", help="With --onnx, weights in 8 bits.")] = False,
    source_language: options.From = None,
    target_language: options.To = None,
    others: options.Others = None,
    beam: options.Beam = SEARCH.beam,
    length_penalty: options.LengthPenalty = None,
    margin: options.Margin = SEARCH.margin,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Write a SavedModel that takes raw text, or a folder that needs no TensorFlow."""
    search = options.search_options(beam=beam, length_penalty=length_penalty, margin=margin)
    given = search.model_dump(exclude_defaults=True)
    if options.task_of(model).command != "translate":
        options.refuse_translation_options(
            model, search, **{"from": source_language, "to": target_language}
        )
    elif length_penalty is not None:
        given["length_penalty"] = length_penalty
    if source_language or target_language or not onnx:
        metadata = options.metadata_of(model)
        source, target = metadata.choose(source_language, target_language).direction
        if metadata.has_several_directions:
            given |= {"source_language": source, "target_language": target}
    check_output_folder(folder.expanduser(), options.inputs_of(model, others, cells))
    predictor = options.Runtime(device, threads, verbose, cells).load(model, others)
    predictor.export(folder, ids=ids, onnx=onnx, int8=int8, **given)
    log.info(f"Wrote {'a model for ONNX Runtime' if onnx else 'a SavedModel'} to {folder}.")
