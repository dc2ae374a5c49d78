"""The arguments and options that several commands share."""

import runpy
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

from seq2rnn.config.options import SearchOptions
from seq2rnn.errors import UserError
from seq2rnn.files.outputs import Inputs
from seq2rnn.hardware.process import MAX_THREADS, import_tensorflow, tune_process

if TYPE_CHECKING:
    from seq2rnn.storage.metadata import ModelMetadata
    from seq2rnn.tasks.base import Task


def _search_help(name: str) -> str | None:
    return SearchOptions.model_fields[name].description


ConfigOrCorpus = Annotated[
    str,
    Argument(
        metavar="CONFIG|CORPUS",
        help="A YAML config, a run's folder, or a corpus: a file, two aligned files or a folder.",
    ),
]
Overrides = Annotated[
    list[str] | None,
    Argument(metavar="KEY=VALUE", help="Settings to change. null gives the default."),
]
CorpusFrom = Annotated[
    str | None, Option("--from", metavar="CODE", help="The corpus's source language, such as en.")
]
CorpusTo = Annotated[
    str | None, Option("--to", metavar="CODE", help="The corpus's target language, such as de.")
]

MODEL = Argument(metavar="MODEL", help="A run's folder, or the model/ folder in it.")
Model = Annotated[Path, MODEL]
Files = Annotated[
    list[str] | None, Argument(metavar="FILE", help="With none, or -, standard input.")
]
Text = Annotated[
    list[str] | None, Option(metavar="TEXT", help="A text to use in place of a FILE. Repeatable.")
]
Output = Annotated[Path | None, Option("--output", "-o", help="Write to this file.")]
OutputDir = Annotated[Path | None, Option(help="Write a file here for each FILE.")]
Others = Annotated[
    list[Path] | None,
    Option("--with", metavar="MODEL", help="Another model for an ensemble. Repeatable."),
]

From = Annotated[
    str | None,
    Option("--from", metavar="CODE", help="The source language, if the model has several."),
]
To = Annotated[
    str | None,
    Option("--to", metavar="CODE", help="The target language, if the model has several."),
]

Beam = Annotated[int, Option(help=_search_help("beam"))]
NBest = Annotated[int, Option(help=_search_help("n_best"))]
_MODELS_DEFAULT = " By default the model's own."
LengthPenalty = Annotated[
    float | None, Option(help=_search_help("length_penalty") + _MODELS_DEFAULT)
]
Margin = Annotated[float, Option(help=_search_help("margin"))]
Sample = Annotated[bool, Option("--sample", help=_search_help("sample"))]
Temperature = Annotated[float | None, Option(help=_search_help("temperature"))]
TopK = Annotated[int | None, Option(help=_search_help("top_k"))]
TopP = Annotated[float, Option(help=_search_help("top_p"))]
Consensus = Annotated[
    int | None, Option(metavar="N", help=_search_help("consensus") + _MODELS_DEFAULT)
]
Seed = Annotated[int, Option(help=_search_help("seed"))]

Glossary = Annotated[str | None, Option(metavar="FILE", help="Terms and their translations.")]
Memory = Annotated[
    str | None, Option(metavar="FILE", help="Approved translations, to use and follow.")
]
Keep = Annotated[list[str] | None, Option(metavar="REGEX", help="Text to copy. Repeatable.")]

Json = Annotated[bool, Option("--json", help="Print JSON, with more detail.")]
Encoding = Annotated[str | None, Option(help="The input's encoding, if it is not UTF-8.")]
Device = Annotated[
    str | None, Option(help="cpu, gpu, or a list of gpu:N. On TensorFlow, by default any GPUs.")
]
Threads = Annotated[
    int | None,
    Option(
        min=1, max=MAX_THREADS, help="The most CPU threads to use. By default one for each core."
    ),
]
Engine = Annotated[
    Literal["auto", "native", "onnx", "tensorflow"],
    Option(help="What runs the model. auto takes the fastest that can."),
]
Int8 = Annotated[
    bool, Option("--int8", help="Multiply in 8 bits on ONNX Runtime too, as native does.")
]
Verbose = Annotated[bool, Option("--verbose", help="Show TensorFlow's own messages.")]
Cells = Annotated[
    list[Path] | None,
    Option(metavar="FILE.py", help="Run this file, which defines a cell of your own. Repeatable."),
]


def given(**values: Any) -> dict[str, Any]:
    """The options that are not None. For the rest, the model's own defaults apply."""
    return {key: value for key, value in values.items() if value is not None}


def search_options(**values: Any) -> SearchOptions:
    return SearchOptions.checked(**given(**values))


def metadata_of(model: Path) -> "ModelMetadata":
    from seq2rnn.storage.model_folder import find_model, read_metadata

    return read_metadata(find_model(model))


def inputs_of(model: Path, others: list[Path] | None, cells: list[Path] | None) -> Inputs:
    """The files that running these models reads."""
    from seq2rnn.storage.model_folder import find_model
    from seq2rnn.storage.run_folder import model_inputs

    folders = map(find_model, [model, *(others or [])])
    return {**model_inputs(folders), "a file of cells": cells or []}


def task_of(model: Path) -> "Task":
    from seq2rnn.tasks.registry import find_task

    return find_task(metadata_of(model).task)


def require_command(model: Path, command: str) -> "ModelMetadata":
    """Refuses a model that another command is for, and returns the metadata of any other."""
    metadata = metadata_of(model)
    # The first test saves a translator importing the other tasks.
    if metadata.task != command and (task := task_of(model)).command != command:
        raise UserError(
            f"{model} is a {task.model_name}. Use `seq2rnn {task.command}` with this model."
        )
    return metadata


def refuse_translation_options(model: Path, search: SearchOptions, **others: object) -> None:
    """Refuses a changed search option, or any of the `others` that has a true value."""
    names = [name for name, value in others.items() if value]
    names += search.model_dump(exclude_defaults=True)
    if names:
        raise UserError(
            f"--{names[0].replace('_', '-')} is for translation, but {model} is a "
            f"{task_of(model).model_name}. Leave it out."
        )


def import_cells(files: list[Path] | None) -> None:
    """Runs the user's files, which define cells. Nothing in a model's folder is ever run."""
    for path in files or ():
        if not path.is_file():
            raise UserError(f"--cells names {path}, which is not a file. Give a Python file.")
        import_tensorflow()
        runpy.run_path(str(path), run_name=path.stem)


class Runtime(NamedTuple):
    """The options that say where and how a model runs."""

    device: str | None
    threads: int | None
    verbose: bool
    cells: list[Path] | None
    engine: str = "tensorflow"
    int8: bool = False

    def start(self) -> None:
        tune_process(self.threads, self.verbose)
        import_cells(self.cells)

    def load(self, model: Path, others: list[Path] | None = None) -> Any:
        from seq2rnn.runs.loading import load

        self.start()
        return load(
            model,
            *others or [],
            device=self.device,
            threads=self.threads,
            engine=self.engine,
            int8=self.int8,
        )
