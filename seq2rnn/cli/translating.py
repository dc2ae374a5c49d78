"""`translate`: a line out for each line in, or a document for a document."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from seq2rnn.cli import options
from seq2rnn.cli.destinations import Plan, open_output, plan_outputs
from seq2rnn.cli.document_job import DocumentJob
from seq2rnn.cli.inputs import choose_inputs
from seq2rnn.cli.line_job import LineJob, json_line
from seq2rnn.cli.tally import WarningTally
from seq2rnn.config.locations import is_stream
from seq2rnn.config.options import SEARCH
from seq2rnn.errors import UserError
from seq2rnn.files.documents.registry import NAMED
from seq2rnn.files.documents.updating import check_destination
from seq2rnn.files.opening import STANDARD_INPUT
from seq2rnn.files.outputs import Inputs, check_output
from seq2rnn.messages import log

if TYPE_CHECKING:
    from seq2rnn.inference.results import Translation
    from seq2rnn.inference.translator import Translator

MAX_MAPS = 200
LONGEST_MATRIX = 300
"""In pieces. One matrix for a longer paragraph would be nearly all zeros, and very large."""


def translate(
    model: options.Model,
    files: options.Files = None,
    text: options.Text = None,
    output: options.Output = None,
    output_dir: options.OutputDir = None,
    format_name: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help=f"{', '.join(NAMED)}. By default the FILE's ending.",
        ),
    ] = None,
    attention: Annotated[
        Path | None, Option(metavar="FILE.html", help="Draw attention maps on this page.")
    ] = None,
    source_language: options.From = None,
    target_language: options.To = None,
    others: options.Others = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    keep: options.Keep = None,
    beam: options.Beam = SEARCH.beam,
    n_best: options.NBest = SEARCH.n_best,
    length_penalty: options.LengthPenalty = None,
    margin: options.Margin = SEARCH.margin,
    consensus: options.Consensus = None,
    sample: options.Sample = SEARCH.sample,
    temperature: options.Temperature = None,
    top_k: options.TopK = None,
    top_p: options.TopP = SEARCH.top_p,
    seed: options.Seed = SEARCH.seed,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    engine: options.Engine = "auto",
    int8: options.Int8 = False,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Translate files, --text or standard input: a line for each line, or a whole document."""
    from seq2rnn.inference.resources import read_resources

    search = options.given(
        beam=beam,
        n_best=n_best,
        length_penalty=length_penalty,
        margin=margin,
        consensus=consensus,
        sample=sample,
        temperature=temperature,
        top_k=top_k,
        top_p=top_p,
        seed=seed,
    )
    for_lines = {"--json": as_json, "--n-best": n_best > 1, "--attention": attention}
    line_option = next(filter(for_lines.get, for_lines), None)
    locations = choose_inputs(files, text)
    if text and format_name is None:
        format_name = "text"
    plan = plan_outputs(locations, output, output_dir)
    metadata = options.require_command(model, "translate")
    inputs: Inputs = {
        "an input": locations,
        "the glossary": _files_at(glossary),
        "the memory": _files_at(memory),
        **options.inputs_of(model, others, cells),
    }
    for destination, sources in plan.items():
        # With an option for lines, no catalogue is filled in place.
        check_destination(destination, sources, "text" if line_option else format_name, inputs)
    if attention:
        _check_page(attention, model, plan, inputs)
    languages = source_language, target_language

    @cache
    def settings(direction: tuple[str, str]) -> dict[str, Any]:
        chosen = metadata.choose(*direction)
        checked = dict(chosen.search_options(**search))
        return checked | {"resources": read_resources(chosen, glossary, memory, keep)}

    @cache
    def jobs() -> tuple[DocumentJob, LineJob | None]:
        documents = DocumentJob(plan, encoding, format_name, line_option)
        return documents, LineJob(documents.others, encoding) if documents.others else None

    # Mistakes show before the model loads. But a pipe tells what it holds only with its first
    # bytes, and a document may name its own direction.
    is_piped = any(x == STANDARD_INPUT or is_stream(Path(x)) for x in locations)
    has_lines = not is_piped and jobs()[1] is not None
    if has_lines or not metadata.has_several_directions or all(languages):
        settings(metadata.choose(*languages).direction)
    translator = options.Runtime(device, threads, verbose, cells, engine, int8).load(model, others)
    documents, lines = jobs()
    documents.run(translator, languages, settings)
    if lines:
        direction = metadata.choose(*languages).direction
        _translate_lines(
            lines, translator.direction(*direction), settings(direction), as_json, attention
        )


def _files_at(location: str | None) -> list[str]:
    """The files of a glossary or a memory. Only these need the readers of corpora."""
    if location is None:
        return []
    from seq2rnn.files.corpora.folders import list_files

    return list_files(location) or [location]


def _translate_lines(
    job: LineJob,
    translator: "Translator",
    settings: dict[str, Any],
    as_json: bool,
    attention: Path | None,
) -> None:
    mapped: list[tuple[str, Translation]] = []
    tally = WarningTally()

    def answer(bursts: Iterable[list[str]]) -> Iterator[list[str]]:
        done = 0
        for lines in (part for burst in bursts for part in _in_parts(burst, settings["n_best"])):
            room = MAX_MAPS - len(mapped) if attention else 0
            results = translator.search(
                lines, attention=as_json or room > 0, start=done, **settings
            )
            done += len(lines)
            bests = [(line, n_best[0]) for line, n_best in zip(lines, results, strict=True)]
            tally.add(best.warnings for _, best in bests)
            mapped.extend([pair for pair in bests if pair[1].text][:room])
            if as_json:
                yield from ([json_line(x)] for x in map(_record, lines, results))
            else:
                yield [result.text for n_best in results for result in n_best]

    job.run("Translating", answer)
    if tally.flagged and not as_json:
        log.warn(str(tally))
    if attention:
        from seq2rnn.runs.report.page import attention_page

        with open_output(attention) as file:
            file.write(attention_page(translator, mapped, cut_short=len(mapped) == MAX_MAPS))


def _in_parts(lines: list[str], n_best: int) -> Iterator[list[str]]:
    """An n-best list multiplies a burst's results, so its lines are taken fewer at a time."""
    size = math.ceil(len(lines) / n_best) or 1
    return (lines[start : start + size] for start in range(0, len(lines), size))


def _check_page(page: Path, model: Path, plan: Plan, inputs: Inputs) -> None:
    if options.metadata_of(model).model.attention == "none":
        raise UserError(f"{model} has `attention: none`, so --attention has nothing to draw.")
    if page.suffix.lower() not in (".html", ".htm"):  # Most likely, it was meant as an input.
        raise UserError(f"--attention names the page to write, but {page} does not end in .html.")
    if any(page.resolve() == output.resolve() for output in plan if output):
        raise UserError(f"{page} would hold both the translation and its maps. Give two names.")
    check_output(page, inputs)


def _record(source: str, results: list["Translation"]) -> dict[str, Any]:
    def describe(result: "Translation") -> dict[str, Any]:
        return {
            "translation": result.text,
            "score": result.score,
            "confidence": round(result.confidence, 3),
            "warnings": result.warnings,
            "missing": result.missing,
            "pieces": result.pieces,
            **_attention_keys(result),
        }

    record = {"source": source, **describe(results[0]), "source_pieces": results[0].source_pieces}
    record["match"] = results[0].match and results[0].match._asdict()
    return {**record, "n_best": list(map(describe, results))} if len(results) > 1 else record


def _attention_keys(result: "Translation") -> dict[str, Any]:
    def rounded(weights: Any) -> list[list[float]] | None:
        return None if weights is None else weights.astype(float).round(4).tolist()

    sentences = result.sentence_attention
    if len(sentences) > 1 and len(result.source_pieces) > LONGEST_MATRIX:
        return {"attention": None, "sentence_attention": list(map(rounded, sentences))}
    return {"attention": rounded(result.attention)}
