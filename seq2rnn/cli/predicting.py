"""`predict`: a class for each line, or a tag for each of its words."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from seq2rnn.cli import options
from seq2rnn.cli.line_job import Job, json_line
from seq2rnn.text.cleaning import clean, words

if TYPE_CHECKING:
    import numpy as np

    from seq2rnn.inference.labeller import Labeller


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
) -> None:
    """Classify or tag files or standard input, a line out for each line in."""
    job = Job(files, output, output_dir, encoding)
    options.expect(model, "predict")
    labeller = options.open_model(model, None, device, threads, verbose)

    def describe(line: str, spans: "np.ndarray") -> str:
        if as_json:
            return json_line({"text": line, **_details(labeller, line, spans)})
        return " ".join(labeller.choose(spans))

    def answer(bursts: Iterable[list[str]]) -> Iterator[list[str]]:
        return (list(map(describe, lines, labeller.log_probabilities(lines))) for lines in bursts)

    job.run("Predicting", answer)


def _details(labeller: "Labeller", line: str, spans: "np.ndarray") -> dict[str, Any]:
    import numpy as np

    chosen, probabilities = labeller.choose(spans), np.exp(spans.astype(float)).round(6)
    if labeller.task == "tag":
        confidence = probabilities.max(1).tolist()
        return {"words": words(clean(line)), "tags": chosen, "probabilities": confidence}
    by_class = dict(zip(labeller.labels, probabilities.sum(0).tolist(), strict=True))
    return {"label": "".join(chosen), "probabilities": by_class}
