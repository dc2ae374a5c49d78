"""The arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from seq2rnn.config.schema import TaskName
from seq2rnn.config.search import SearchConfig
from seq2rnn.config.tasks import TASKS
from seq2rnn.errors import UserError
from seq2rnn.hardware.process import MAX_THREADS, tune_process

if TYPE_CHECKING:
    from seq2rnn.storage.model_folder import ModelSettings


def _search_help(name: str) -> str | None:
    return SearchConfig.model_fields[name].description


ConfigFile = Annotated[Path, Argument(metavar="CONFIG", help="A YAML config.")]
Overrides = Annotated[
    list[str] | None,
    Argument(metavar="[KEY=VALUE]...", help="Settings that override the config's; null unsets."),
]
MODEL = Argument(metavar="MODEL", help="A run's folder, or the model/ folder in it.")
Model = Annotated[Path, MODEL]
Files = Annotated[
    list[str] | None, Argument(metavar="[FILE]...", help="With none, or -, standard input.")
]
Output = Annotated[Path | None, Option("--output", "-o", help="Write to this file.")]
OutputDir = Annotated[Path | None, Option(help="Write a file here for each FILE.")]
Others = Annotated[
    list[Path] | None,
    Option("--with", metavar="MODEL", help="Another model for an ensemble. Repeatable."),
]

Beam = Annotated[int, Option(help=_search_help("beam"))]
NBest = Annotated[int, Option(help=_search_help("n_best"))]
LengthPenalty = Annotated[float, Option(help=_search_help("length_penalty"))]
Margin = Annotated[float, Option(help=_search_help("margin"))]
Sample = Annotated[bool, Option("--sample", help=_search_help("sample"))]
Temperature = Annotated[float, Option(help=_search_help("temperature"))]
TopK = Annotated[int, Option(help=_search_help("top_k"))]
TopP = Annotated[float, Option(help=_search_help("top_p"))]
Seed = Annotated[int, Option(help=_search_help("seed"))]

Json = Annotated[bool, Option("--json", help="Print JSON, with more detail.")]
Encoding = Annotated[str | None, Option(help="The input's encoding, if it is not UTF-8.")]
Device = Annotated[str | None, Option(help="cpu, gpu, or a list of gpu:N. By default any GPUs.")]
Threads = Annotated[
    int | None, Option(min=1, max=MAX_THREADS, help="CPU threads. By default one for each core.")
]
Verbose = Annotated[bool, Option("--verbose", help="Show TensorFlow's own messages.")]


def settings_of(model: Path) -> "ModelSettings":
    from seq2rnn.storage.model_folder import find_model, read_settings

    return read_settings(find_model(model))


def expect(model: Path, command: str) -> None:
    """Refuses a model that another command is for."""
    traits = TASKS[settings_of(model).task]
    if traits.command != command:
        raise UserError(f"{model} is a {traits.model}. Put it to work with `{traits.command}`.")


def refuse_for(model: Path, task: TaskName, **given: object) -> None:
    """Refuses the options for translation that are given, which is to say true."""
    for name in filter(given.get, given):
        raise UserError(
            f"--{name.replace('_', '-')} is for translation, but {model} is a "
            f"{TASKS[task].model}. Leave it out."
        )


def changed(search: SearchConfig) -> dict[str, bool]:
    return dict.fromkeys(search.model_dump(exclude_defaults=True), True)


def open_model(
    model: Path, others: list[Path] | None, device: str | None, threads: int | None, verbose: bool
) -> Any:
    from seq2rnn.api.loading import load

    tune_process(threads, verbose)
    return load(model, *others or [], device=device, threads=threads)
