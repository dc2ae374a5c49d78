"""`predict`: a class for each line, or a tag for each of its words."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from seq2rnn.cli import options
from seq2rnn.cli.line_job import LineJob, json_line

if TYPE_CHECKING:
    import numpy as np


def predict(
    model: options.Model,
    files: options.Files = None,
    output: options.Output = None,
    output_dir: options.OutputDir = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Classify or tag files or standard input, a line out for each line in."""
    job = LineJob(files, output, output_dir, encoding)
    options.require_command(model, "predict")
    labeller = options.Runtime(device, threads, verbose, cells).load(model)

    def describe(line: str, spans: "np.ndarray") -> str:
        if as_json:
            return json_line({"text": line, **labeller.describe(line, spans)})
        return " ".join(labeller.best_labels(spans))

    def answer(bursts: Iterable[list[str]]) -> Iterator[list[str]]:
        return (list(map(describe, lines, labeller.log_probabilities(lines))) for lines in bursts)

    job.run("Predicting", answer)
