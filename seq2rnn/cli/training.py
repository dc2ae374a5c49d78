"""`init`, `data` and `fit`: the way from a corpus to a model."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from seq2rnn.cli import options
from seq2rnn.cli.commands import PROGRAM
from seq2rnn.errors import UserError
from seq2rnn.files.atomic import write_text
from seq2rnn.files.lines import read_aligned
from seq2rnn.hardware import signals
from seq2rnn.hardware.process import require_tensorflow
from seq2rnn.messages import log
from seq2rnn.messages.quoting import for_shell, short_path

if TYPE_CHECKING:
    from seq2rnn.storage.run_folder import Run, StoredSplit

EXAMPLES = 3


def init(
    config: Annotated[Path, Argument(metavar="CONFIG", help="The file.")] = Path("config.yaml"),
) -> None:
    """Write a commented config to start from."""
    from seq2rnn.config.loading import starter_config

    if config.exists():
        raise UserError(f"{config} exists already, and was left as it is. Give another name.")
    write_text(config, starter_config())
    log.info(f"Wrote {config}. Edit it, or try it as it is: {PROGRAM} fit {for_shell(config)}")


def data(
    config: options.ConfigOrCorpus,
    overrides: options.Overrides = None,
    source_language: options.CorpusFrom = None,
    target_language: options.CorpusTo = None,
    dump: Annotated[
        Literal["train", "dev", "test"] | None, Option(help="Print a split's cleaned pairs as TSV.")
    ] = None,
    threads: options.Threads = None,
    cells: options.Cells = None,
) -> None:
    """Show what is read from the data, what is kept and what is dropped.

    It uses one thread.
    """
    from seq2rnn.cli.configs import choose_config
    from seq2rnn.corpus.directions import load_directions
    from seq2rnn.corpus.summary import full_summary
    from seq2rnn.runs.ancestry import explain_splits, text_to_avoid
    from seq2rnn.runs.configuration import read_config
    from seq2rnn.tasks.registry import TASKS

    require_tensorflow("Checking a corpus")
    options.import_cells(cells)
    checked = read_config(*choose_config(config, overrides or [], source_language, target_language))
    avoided = text_to_avoid(checked)
    corpora = load_directions(checked.data, TASKS[checked.task].corpus_kind, avoided.keys)
    if dump:
        corpus = corpora[0]
        for pair in corpus.splits[dump]:
            print("\t".join(pair[: len(corpus.kind.sides)]))
    else:
        print(full_summary(corpora), *explain_splits(corpora, avoided), sep="\n\n")


def fit(
    config: options.ConfigOrCorpus,
    overrides: options.Overrides = None,
    source_language: options.CorpusFrom = None,
    target_language: options.CorpusTo = None,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Train a model. The same command again resumes."""
    from seq2rnn.cli.configs import choose_config
    from seq2rnn.hardware.cluster import Cluster
    from seq2rnn.runs import fitting

    source, settings = choose_config(config, overrides or [], source_language, target_language)
    options.Runtime(device, threads, verbose, cells).start()
    try:
        run = fitting.complete_run(source, settings, device, threads)
    except signals.Stopped:
        log.info(f"Stopped. To resume, run it again: {PROGRAM} {for_shell(*sys.argv[1:])}")
        raise
    if Cluster.from_environment().chief:
        _show_results(run, cells or [])


def _show_results(run: "Run", cells: list[Path]) -> None:
    """A few test outputs, the score, and what to try next."""
    from seq2rnn.runs.concluding import log_assessment, stored_scores

    task, sentence = options.task_of(run.model), "Your text."
    metadata = options.metadata_of(run.model)
    for title, split, scores in stored_scores(run):
        _show_examples(split, task.output_file)
        print(f"{title}: {scores.headline}", flush=True)
        log_assessment(scores)
    if run.test.scores.exists():
        sentence = run.test.read()[0].source
    chosen = ""
    if metadata.has_several_directions:
        source, target = metadata.directions[0]
        chosen = " " + for_shell("--from", source, "--to", target)

    folder = short_path(run.folder)
    name = for_shell(folder) + "".join(f" --cells {for_shell(path)}" for path in cells)
    command = task.command
    log.info(f"\nOpen {for_shell(folder / run.report.name)} to see how it went. Next, try:")
    if command == "generate":
        log.info(f"  {PROGRAM} generate {name} --prompt {for_shell('Your text')}")
    else:
        log.info(f"  {PROGRAM} {command} {name}{chosen} --text {for_shell(sentence)}")
        log.info(f"  {PROGRAM} {command} {name}{chosen} input.txt -o output.txt")
    if run.test.scores.exists():
        log.info(f"  {PROGRAM} evaluate {name}")
    flag = " --onnx" if command == "translate" else ""
    log.info(f"  {PROGRAM} export {name} exported{flag}")


def _show_examples(split: "StoredSplit", output_file: str) -> None:
    if (outputs := split.folder / output_file).exists():
        rows = list(zip(*read_aligned([*split.files, outputs]), strict=True))
        for source, reference, output in rows[:: len(rows) // EXAMPLES + 1]:
            log.info(f"\nSource     {source}\nModel      {output}\nReference  {reference}")
        log.info("")
