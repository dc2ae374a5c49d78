"""`evaluate`: scores a translation model, beside its baselines and its parent."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from seq2rnn.corpus.loading import Corpus
from seq2rnn.errors import UserError
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.scores import Evaluation
from seq2rnn.files.lines import in_bursts
from seq2rnn.inference.evaluating import evaluate_results
from seq2rnn.inference.results import Translation
from seq2rnn.inference.translator import Translator
from seq2rnn.messages import log, progress
from seq2rnn.runs.assessing import assess, parent_direction, score_parent
from seq2rnn.runs.run_corpus import read_run_corpus
from seq2rnn.storage.model_folder import find_model, read_metadata
from seq2rnn.storage.run_folder import Run, run_of
from seq2rnn.text.languages import Direction
from seq2rnn.text.profile import TextProfile


class Trial(NamedTuple):
    """A test set of one direction, and how to translate and score it."""

    direction: Direction
    sources: list[str]
    references: list[list[str]]
    scorer: Scorer
    options: dict[str, Any]
    """Those of `Translator.search`."""


def stored_test_splits(
    model: Path, source_language: str | None = None, target_language: str | None = None
) -> list[tuple[TextProfile, list[list[str]]]]:
    """The sources and the references of the direction that is chosen, or else of each."""
    folder = find_model(model)
    metadata = read_metadata(folder)
    splits = Run(folder.resolve().parent).splits(metadata.directions)
    profiles = metadata.profiles
    if source_language or target_language:
        profiles = [metadata.choose(source_language, target_language)]
    found = []
    for profile in profiles:
        if pairs := splits[profile.direction].test.read():
            found.append((profile, [list(side) for side in zip(*pairs, strict=True)]))
    if not found:
        raise UserError(
            f"{model} is not part of a run with a test split. Give --source and --reference."
        )
    return found


def run_trials(
    trials: list[Trial], model: Path, translator: Translator, load: Callable[[Path], Translator]
) -> dict[Direction, Evaluation]:
    """`load` opens the parent of a fine-tuned model."""
    run, evaluations = run_of(model), {}
    corpora = _corpora(run) if run else {}
    parent = load(run.parent_model) if run and run.has_parent else None
    for direction, sources, references, scorer, options in trials:
        results = _translate(translator.direction(*direction), sources, options)
        scores = evaluate_results(scorer, results, references)
        if parent:
            before = _translate(parent_direction(parent, direction), sources, options)
            texts = [x.text for x in before], [x.text for x in results]
            scores = replace(scores, parent=score_parent(scorer, *texts, references))
        evaluations[direction] = assess(
            scores, scorer, sources, references, run, corpora.get(direction)
        )
    return evaluations


def _translate(
    translator: Translator, sources: list[str], options: dict[str, Any]
) -> list[Translation]:
    chunks = progress.count_lines("Translating", in_bursts(sources), len(sources))
    return [best for chunk in chunks for (best,) in translator.search(chunk, **options)]


def _corpora(run: Run) -> dict[Direction, Corpus]:
    try:
        return {corpus.direction: corpus for corpus in read_run_corpus(run)[1]}
    except (UserError, OSError) as error:
        log.info(f"The training pairs cannot be read, so copying is the only baseline. {error}")
        return {}
