"""The arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from seq2rnn.config.search import SearchConfig
from seq2rnn.runtime import MAX_THREADS, tune_process

if TYPE_CHECKING:
    from seq2rnn.inference.translator import Translator


def _search_help(name: str) -> str | None:
    return SearchConfig.model_fields[name].description


ConfigFile = Annotated[Path, Argument(metavar="CONFIG", help="A YAML config.")]
Overrides = Annotated[
    list[str] | None,
    Argument(metavar="[KEY=VALUE]...", help="Settings that override the config's; null unsets."),
]
MODEL = Argument(metavar="MODEL", help="A run's folder, or the model/ folder in it.")
Model = Annotated[Path, MODEL]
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
Device = Annotated[str | None, Option(help="cpu, gpu or gpu:N. By default a GPU if there is one.")]
Threads = Annotated[
    int | None, Option(min=1, max=MAX_THREADS, help="CPU threads. By default one for each core.")
]
Verbose = Annotated[bool, Option("--verbose", help="Show TensorFlow's own messages.")]


def open_model(
    model: Path, others: list[Path] | None, device: str | None, threads: int | None, verbose: bool
) -> "Translator":
    from seq2rnn.api.loading import load

    tune_process(threads, verbose)
    return load(model, *others or [], device=device, threads=threads)
