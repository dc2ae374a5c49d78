"""`predict` and `generate`: the commands that use a classifier, a tagger or a language model."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from seq2rnn.cli import options
from seq2rnn.cli.destinations import plan_outputs
from seq2rnn.cli.inputs import choose_inputs
from seq2rnn.cli.line_job import LineJob, json_line
from seq2rnn.config.options import GENERATION, GenerationOptions
from seq2rnn.files.opening import find_file
from seq2rnn.files.outputs import check_output

if TYPE_CHECKING:
    import numpy as np


def predict(
    model: options.Model,
    files: options.Files = None,
    text: options.Text = None,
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
    locations = choose_inputs(files, text)
    plan = plan_outputs(locations, output, output_dir)
    options.require_command(model, "predict")
    inputs = {"an input": locations, **options.inputs_of(model, None, cells)}
    for destination in plan:
        check_output(destination, inputs)
    found = {path: [find_file(x) for x in names] for path, names in plan.items()}
    job = LineJob(found, encoding)
    labeller = options.Runtime(device, threads, verbose, cells).load(model)

    def describe(line: str, spans: "np.ndarray") -> str:
        if as_json:
            return json_line({"text": line, **labeller.describe(line, spans)})
        return " ".join(labeller.best_labels(spans))

    def answer(bursts: Iterable[list[str]]) -> Iterator[list[str]]:
        return (list(map(describe, lines, labeller.log_probabilities(lines))) for lines in bursts)

    job.run("Predicting", answer)


def generate(
    model: options.Model,
    prompt: Annotated[str, Option(help="The text to go on from.")] = "",
    length: Annotated[int, Option(help="How many pieces to write.")] = GENERATION.length,
    temperature: options.Temperature = GENERATION.temperature,
    top_k: options.TopK = GENERATION.top_k,
    top_p: options.TopP = GENERATION.top_p,
    seed: options.Seed = GENERATION.seed,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Print the prompt, and a text that a language model draws to follow it."""
    generation = GenerationOptions.checked(
        length=length, temperature=temperature, top_k=top_k, top_p=top_p, seed=seed
    )
    options.require_command(model, "generate")
    generator = options.Runtime(device, threads, verbose, cells).load(model)
    print((prompt + generator.generate(prompt, **generation.model_dump())).removesuffix("\n"))
