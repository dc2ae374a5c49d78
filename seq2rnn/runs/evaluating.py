"""`evaluate`: scores a translation model, beside its baselines and its parent."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from seq2rnn.corpus.loading import Corpus
from seq2rnn.errors import UserError
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.scores import Evaluation, ParentScores
from seq2rnn.files.lines import in_bursts
from seq2rnn.inference.evaluating import composed, evaluate_results
from seq2rnn.inference.results import Translation
from seq2rnn.inference.translator import Translator
from seq2rnn.messages import log, progress
from seq2rnn.runs.assessing import assess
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
    for trial in trials:
        corpus = corpora.get(trial.direction)
        _, evaluations[trial.direction] = run_trial(trial, translator, parent, run, corpus)
    return evaluations


def run_trial(
    trial: Trial,
    translator: Translator,
    parent: Translator | None,
    run: Run | None,
    corpus: Corpus | None,
) -> tuple[list[str], Evaluation]:
    """The translations and their scores. `fit` scores its test split with this too."""
    direction, sources, references, scorer, _ = trial
    results = _translate(translator.direction(*direction), trial)
    outputs, scores = [x.text for x in results], evaluate_results(scorer, results, references)
    if parent:
        before = [x.text for x in _translate(_parent_direction(parent, direction), trial)]
        comparison = scorer.compare(before, outputs, composed(references))
        old = comparison.baseline
        scores = replace(scores, parent=ParentScores(old.bleu, old.chrf, comparison.p_values))
    return outputs, assess(scores, scorer, sources, references, run, corpus)


def _translate(translator: Translator, trial: Trial) -> list[Translation]:
    results: list[Translation] = []
    for texts in progress.count_lines("Translating", in_bursts(trial.sources), len(trial.sources)):
        results += [
            best for (best,) in translator.search(texts, start=len(results), **trial.options)
        ]
    return results


def _parent_direction(parent: Translator, direction: Direction) -> Translator:
    """A parent that lacks the direction is tried in its first one."""
    with suppress(UserError):
        return parent.direction(*direction)
    return parent.direction(*parent.directions[0])


def _corpora(run: Run) -> dict[Direction, Corpus]:
    try:
        return {corpus.direction: corpus for corpus in read_run_corpus(run)[1]}
    except (UserError, OSError) as error:
        log.info(f"The training pairs cannot be read, so copying is the only baseline. {error}")
        return {}
