"""`evaluate` and `score`: how good translations are, and how likely a model finds them."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from seq2rnn.cli import options
from seq2rnn.config.options import SEARCH
from seq2rnn.config.schema import Part
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.reading.labels import count_labels
from seq2rnn.errors import UserError
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.scores import Comparison, Evaluation
from seq2rnn.files.lines import MAX_BURST_LINES, in_bursts, read_aligned
from seq2rnn.messages import log, progress
from seq2rnn.messages.quoting import listing
from seq2rnn.text.languages import Direction
from seq2rnn.text.segment import Pair


def evaluate(
    model: Annotated[Path | None, options.MODEL] = None,
    source: Annotated[str | None, Option(help="The text to try MODEL on.")] = None,
    reference: Annotated[list[str] | None, Option(help="A right translation. Repeatable.")] = None,
    hypothesis: Annotated[
        list[str] | None, Option(help="A translation to score. Give two to compare them.")
    ] = None,
    language: Annotated[str | None, Option(help="The translations' language.")] = None,
    columns: Annotated[
        str | None, Option(metavar="TEXT,LABEL", help="The columns of a labelled --source.")
    ] = None,
    ter: Annotated[bool, Option("--ter", help="Add TER, which is slow.")] = False,
    moses: Annotated[
        bool, Option("--moses", help="Lower-case and tokenize as Moses does, as many papers do.")
    ] = False,
    source_language: options.From = None,
    target_language: options.To = None,
    others: options.Others = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    keep: options.Keep = None,
    beam: options.Beam = SEARCH.beam,
    length_penalty: options.LengthPenalty = None,
    margin: options.Margin = SEARCH.margin,
    consensus: options.Consensus = None,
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
    """Measure BLEU and chrF of a model or of files, or another model's accuracy or loss.

    Given only a run, it uses the test split of each direction that the run has.
    """
    search = options.search_options(
        beam=beam, length_penalty=length_penalty, margin=margin, consensus=consensus, seed=seed
    )
    runtime = options.Runtime(device, threads, verbose, cells, engine, int8)
    given = {
        "glossary": glossary,
        "memory": memory,
        "keep": keep,
        "from": source_language,
        "to": target_language,
    }
    if model and (task := options.task_of(model)).command != "translate":
        options.refuse_translation_options(
            model, search, hypothesis=hypothesis, language=language, ter=ter, moses=moses, **given
        )
        pairs = _examples(model, task.corpus_kind, source, reference or [], columns, encoding)
        _check_labels(model, task.corpus_kind, pairs)
        _, scores = runtime.load(model, others).evaluate_split(pairs)
        print(json.dumps(scores.as_dict()) if as_json else scores)
        return

    if columns:
        raise UserError("--columns is for a classifier's or a tagger's --source. Leave it out.")
    if model is None:
        if not (hypothesis and reference and language) or source or others or any(given.values()):
            raise UserError("Give a MODEL, or else --hypothesis, --reference and --language.")
        scorer = Scorer(language, ter=ter, moses=moses)
        result = _score_files(scorer, hypothesis, reference, encoding)
        print(json.dumps(result.as_dict()) if as_json else result)
        return

    if hypothesis:
        raise UserError("Give either a MODEL or --hypothesis, not both.")
    if reference and not source:
        raise UserError("Give both --source and --reference, or neither for the test split.")
    from seq2rnn.files.corpora.references import read_test_set
    from seq2rnn.inference.resources import read_resources
    from seq2rnn.runs.evaluating import Trial, run_trials, stored_test_splits

    metadata = options.metadata_of(model)
    if source:
        chosen = metadata.choose(source_language, target_language)
        texts = [(chosen, read_test_set(source, reference or [], chosen.direction, encoding))]
    else:
        texts = stored_test_splits(model, source_language, target_language)
    trials = [
        Trial(
            profile.direction,
            sources,
            references,
            Scorer(language or profile.target_language, ter=ter, moses=moses),
            search.model_dump(exclude_unset=True)
            | {"resources": read_resources(profile, glossary, memory, keep)},
        )
        for profile, (sources, *references) in texts
    ]
    evaluations = run_trials(trials, model, runtime.load(model, others), runtime.load)
    _show(evaluations, metadata.has_several_directions, as_json)


def score(
    model: options.Model,
    source: Annotated[str, Option(help="Sentences, one a line.")],
    target: Annotated[str, Option(help="Their translations.")],
    source_language: options.From = None,
    target_language: options.To = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    engine: options.Engine = "auto",
    int8: options.Int8 = False,
    device: options.Device = None,
    threads: options.Threads = None,
    verbose: options.Verbose = False,
    cells: options.Cells = None,
) -> None:
    """Print each target's teacher-forced log-probability, in nats."""
    pairs = list(zip(*read_aligned([source, target], encoding), strict=True))
    metadata = options.require_command(model, "translate")
    direction = metadata.choose(source_language, target_language).direction
    runtime = options.Runtime(device, threads, verbose, cells, engine, int8)
    translator = runtime.load(model).direction(*direction)
    chunks = in_bursts(pairs)
    if not sys.stdout.isatty():
        chunks = progress.count_lines("Scoring", chunks, len(pairs))
    for number, chunk in enumerate(chunks):
        sources, targets = zip(*chunk, strict=True)
        for result in translator.score(sources, targets, start=number * MAX_BURST_LINES):
            print(json.dumps(result._asdict()) if as_json else f"{result.log_probability:.4f}")


def _show(evaluations: dict[Direction, Evaluation], name_directions: bool, as_json: bool) -> None:
    """In JSON, the first direction's scores stand at the top, and `directions` lists them all."""
    if as_json:
        records = [
            {"source_language": source, "target_language": target, **scores.as_dict()}
            for (source, target), scores in evaluations.items()
        ]
        print(json.dumps(records[0] | {"directions": records} if name_directions else records[0]))
    elif name_directions:
        blocks = [f"From {direction}\n{scores}" for direction, scores in evaluations.items()]
        print(*blocks, sep="\n\n", flush=True)
    else:
        print(*evaluations.values(), flush=True)
    for direction, scores in evaluations.items():
        for warning in scores.warnings:
            log.warn(f"From {direction}: {warning}" if name_directions else warning)


def _score_files(
    scorer: Scorer, hypotheses: list[str], references: list[str], encoding: str | None
) -> Evaluation | Comparison:
    from seq2rnn.evaluation.mismatches import find_mismatches
    from seq2rnn.files.corpora.references import read_texts

    if len(hypotheses) > 2:
        raise UserError(f"Give one --hypothesis to score or two to compare, not {len(hypotheses)}.")
    first, *others = read_texts(hypotheses, references, (scorer.language,) * 2, encoding)
    for warning in find_mismatches(first, others[-1], scorer.is_lenient):
        log.warn(warning)
    if len(hypotheses) == 1:
        return scorer.evaluate(first, others)
    return scorer.compare(first, others[0], others[1:])


def _examples(
    model: Path,
    kind: CorpusKind,
    source: str | None,
    references: list[str],
    columns: str | None,
    encoding: str | None,
) -> list[Pair]:
    """The test split, one file in any format that the task trains on, or two aligned ones."""
    from seq2rnn.corpus.loading import load_split
    from seq2rnn.runs.evaluating import stored_test_splits

    takes_reference = source and not kind.running_text
    if len(references) > 1 or (references and not takes_reference):
        raise UserError("Give --source alone, or for labels in their own file one --reference.")
    if columns and not (source and re.fullmatch("(?!0+,)[^,]+,(?!0+$)[^,]+", columns)):
        raise UserError(f"--columns is {columns}, but must be two of --source's, such as 2,5.")
    if not source:
        [(_, sides)] = stored_test_splits(model)
        return list(map(Pair, *sides))
    files = {"source": source, "target": references[0]} if references else {"path": source}
    chosen = columns and [int(x) if x.isdecimal() else x for x in columns.split(",")]
    part = Part.model_validate({**files, "columns": chosen or None, "encoding": encoding})
    return load_split(part, kind)


def _check_labels(model: Path, kind: CorpusKind, pairs: list[Pair]) -> None:
    """Labels that a model has never seen usually mean that the wrong column was read."""
    if not kind.split_labels:
        return
    counts, known = count_labels(pairs, kind.split_labels), options.metadata_of(model).labels
    if unknown := [label for label in counts if label not in known]:
        log.warn(
            f"{sum(counts[x] for x in unknown) / counts.total():.0%} of the labels are not the "
            f"model's, and count as mistakes: {listing(unknown)}. Check --columns."
        )
