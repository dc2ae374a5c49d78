"""Which files belong to a model and to its run. No command's output may replace them."""

from collections.abc import Iterable
from pathlib import Path

from seq2rnn.files.outputs import Inputs
from seq2rnn.storage.graphs import GRAPHS
from seq2rnn.storage.model_folder import METADATA, TOKENIZERS, WEIGHTS
from seq2rnn.storage.run_folder import Run

CARD, ENCODE, STEP = "README.md", "encode.onnx", "step.onnx"
"""What an export for ONNX Runtime adds to a model folder."""
MODEL_FILES = (METADATA, WEIGHTS, GRAPHS, *TOKENIZERS, CARD, ENCODE, STEP)


def model_inputs(folders: Iterable[Path]) -> Inputs:
    """The files of these model folders, and of the runs that they are in."""
    paths: list[Path] = []
    for folder in folders:
        paths += [folder / name for name in MODEL_FILES]
        run = Run(folder.resolve().parent)
        if run.model == folder.resolve() and run.config.is_file():
            paths += [*run_files(run), run.report]
    return {"a part of the model or of its run": paths}


def run_files(run: Run) -> list[Path]:
    """What training wrote, apart from the report. A user may keep other files beside these."""
    folders = [run.model, run.checkpoints, run.data, run.tensorboard]
    folders += [run.dev.folder, run.test.folder]
    return [run.config, run.metrics, run.unfinished, run.trained_text, *folders]
