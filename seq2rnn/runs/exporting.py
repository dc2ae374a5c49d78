"""Exports a translator: as a SavedModel, or as a folder for ONNX Runtime with a model card."""

from pathlib import Path
from typing import Any

from seq2rnn.decoding.engines.onnx.engine import OnnxEngine
from seq2rnn.decoding.engines.onnx.graphs import convert_model
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.errors import UserError
from seq2rnn.export.model_card import CardScores, model_card
from seq2rnn.export.onnx_folder import check_onnx_folder, write_onnx_folder
from seq2rnn.hardware.threads import ThreadPool, thread_count
from seq2rnn.inference.translator import Translator
from seq2rnn.storage.model_folder import ModelSpec, read_metadata
from seq2rnn.storage.run_folder import Run, run_of
from seq2rnn.tasks.registry import TASKS


def export_translator(
    sources: list[Path],
    threads: int | None,
    spec: ModelSpec,
    model: Any,
    folder: str | Path,
    *,
    ids: bool,
    onnx: bool = False,
    int8: bool = False,
    **options: Any,
) -> None:
    """`sources` are the model folders that the translator was loaded from."""
    if not onnx:
        if int8:
            raise UserError("Only an export for ONNX Runtime can be in int8. Add `--onnx`.")
        TASKS["translate"].export(spec, model, folder, ids=ids, **options)
        return
    if ids or options:
        name = "ids" if ids else next(iter(options))
        raise UserError(f"`{name}` is for a SavedModel. With `onnx`, leave it out.")
    if len(sources) > 1:
        raise UserError("Export an ensemble's models one by one, and translate with `--with`.")
    folder, run = Path(folder).expanduser(), run_of(sources[0])
    check_onnx_folder(folder)
    weights, graphs = convert_model(spec, model)
    scores = _scores(run, spec, OnnxEngine(spec, weights, graphs, int8), threads)
    card = model_card(spec, model.count_params(), int8, run, scores)
    write_onnx_folder(folder, spec, weights, graphs, int8, card)


def _scores(
    run: Run | None, spec: ModelSpec, engine: OnnxEngine, threads: int | None
) -> CardScores:
    """They are measured now, so that they are those of the exported model itself."""
    searcher = Searcher(spec, [engine], ThreadPool(thread_count(threads)), lambda: None)
    translator = Translator(spec, searcher)
    stored = run.splits(read_metadata(run.model).directions) if run else {}
    return {
        (direction, name): translator.direction(*direction).evaluate_split(pairs)[1]
        for direction, splits in stored.items()
        if direction in translator.directions
        for name, split in zip(("Dev", "Test"), splits, strict=True)
        if (pairs := split.read())
    }
