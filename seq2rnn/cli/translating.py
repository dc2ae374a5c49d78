"""`translate`: lines in, lines out, each burst as soon as it has come."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from seq2rnn import console
from seq2rnn.cli import options
from seq2rnn.cli.destinations import is_stream, open_output, plan_outputs
from seq2rnn.config.search import SEARCH, SearchConfig
from seq2rnn.data.files import STANDARD_INPUT
from seq2rnn.data.lines import read_bursts

if TYPE_CHECKING:
    from seq2rnn.inference.results import Translation
    from seq2rnn.inference.translator import Translator


def translate(
    model: options.Model,
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="With none, or -, standard input.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
    output_dir: Annotated[Path | None, Option(help="Write a file here for each FILE.")] = None,
    others: options.Others = None,
    beam: options.Beam = SEARCH.beam,
    n_best: options.NBest = SEARCH.n_best,
    length_penalty: options.LengthPenalty = SEARCH.length_penalty,
    margin: options.Margin = SEARCH.margin,
    sample: options.Sample = SEARCH.sample,
    temperature: options.Temperature = SEARCH.temperature,
    top_k: options.TopK = SEARCH.top_k,
    top_p: options.TopP = SEARCH.top_p,
    seed: options.Seed = SEARCH.seed,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
) -> None:
    """Translate files or standard input, a line out for each line in."""
    search = SearchConfig.of(
        beam=beam,
        n_best=n_best,
        length_penalty=length_penalty,
        margin=margin,
        sample=sample,
        temperature=temperature,
        top_k=top_k,
        top_p=top_p,
        seed=seed,
    )
    plan = plan_outputs(files or [STANDARD_INPUT], output, output_dir)
    totals = [_count_lines(inputs, encoding) for inputs in plan.values()]
    translator = options.open_model(model, others, device, threads, verbose)
    for (destination, inputs), total in zip(plan.items(), totals, strict=True):
        bursts: Iterable[list[str]]
        bursts = chain.from_iterable(read_bursts(location, encoding) for location in inputs)
        typed = STANDARD_INPUT in inputs and sys.stdin.isatty()
        on_screen = destination is None and sys.stdout.isatty()
        if not (typed or on_screen):  # A bar would get in the way of either.
            bursts = console.counted("Translating", bursts, total)
        with open_output(destination) as file:
            for text in _answers(translator, bursts, search, as_json):
                file.write(text)
                file.flush()


def _count_lines(inputs: Sequence[str], encoding: str | None) -> int | None:
    """Reads the inputs through, so that a fault in one shows at once. A pipe has no count."""
    files = [name for name in inputs if name != STANDARD_INPUT and not is_stream(Path(name))]
    total = sum(len(burst) for location in files for burst in read_bursts(location, encoding))
    return total if len(files) == len(inputs) else None


def _answers(
    translator: "Translator", bursts: Iterable[list[str]], search: SearchConfig, as_json: bool
) -> Iterator[str]:
    """The text to write for each burst of lines."""
    done = 0
    for lines in bursts:
        results = translator.search(lines, attention=as_json, start=done, **search.model_dump())
        done += len(lines)
        if as_json:
            records = map(_record, lines, results)
            yield "".join(f"{_json_line(record)}\n" for record in records)
        else:
            yield "".join(f"{result.text}\n" for n_best in results for result in n_best)


def _record(source: str, results: list["Translation"]) -> dict[str, Any]:
    def describe(result: "Translation") -> dict[str, Any]:
        weights = result.attention
        return {
            "translation": result.text,
            "score": result.score,
            "pieces": result.pieces,
            "attention": None if weights is None else weights.astype(float).round(4).tolist(),
        }

    record = {"source": source, **describe(results[0]), "source_pieces": results[0].source_pieces}
    return {**record, "n_best": list(map(describe, results))} if len(results) > 1 else record


def _json_line(record: dict[str, Any]) -> str:
    """Readable text, but for the three line breaks that JSON leaves unescaped."""
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(record, ensure_ascii=False).translate(breaks)
