"""What follows training: the graphs, the settings that dev decides, the test and the report."""

import gc
import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from seq2rnn.config.schema import SearchConfig
from seq2rnn.corpus.aligning import stored_table
from seq2rnn.corpus.loading import Corpus
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.scores import Scores, read_scores
from seq2rnn.files.atomic import write_lines, write_text
from seq2rnn.hardware.choice import Hardware
from seq2rnn.hardware.process import release_memory
from seq2rnn.inference.predictor import Predictor
from seq2rnn.inference.translator import Translator
from seq2rnn.messages import log
from seq2rnn.runs.ancestry import record_trained_text
from seq2rnn.runs.assessing import beside_parent
from seq2rnn.runs.calibrating import calibrate
from seq2rnn.runs.evaluating import Trial, run_trial
from seq2rnn.runs.loading import load
from seq2rnn.runs.report.page import write_report
from seq2rnn.storage.graphs import read_graphs
from seq2rnn.storage.model_folder import ModelSpec, read_metadata, read_model, write_metadata
from seq2rnn.storage.run_folder import Run, StoredSplit
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.segment import Pair


def conclude(run: Run, corpora: list[Corpus], search: SearchConfig, hardware: Hardware) -> None:
    """It may be called again after an interruption. No split is scored twice."""
    gc.collect()  # The trainer's graphs refer to one another.
    release_memory()
    record_trained_text(run, corpora)
    on_tensorflow, predictor = _load(run.model, hardware)
    if isinstance(predictor, Translator):
        predictor = Translator(_with_tables(predictor.spec, corpora), predictor.backend)
        spec = calibrate(predictor, corpora, search, run.dev_sample_size())
        write_metadata(run.model, spec.metadata)
        on_tensorflow, predictor = (Translator(spec, x.backend) for x in (on_tensorflow, predictor))
    parent = _load(run.parent_model, hardware)[1] if run.has_parent else None
    for corpus, name, stored in _unscored(run, corpora):
        direction = f", {corpus.direction}" if len(corpora) > 1 else ""
        log.info(f"Scoring the {name} split{direction}.")
        _score(predictor, parent, run, corpus, corpus.splits[name], stored)
    write_report(run, on_tensorflow)
    run.unfinished.unlink(missing_ok=True)


def _with_tables(spec: ModelSpec, corpora: list[Corpus]) -> ModelSpec:
    """A run that an earlier format started gets its word tables at its end."""
    return spec.with_profiles(
        x.model_copy(update={"word_table": x.word_table or stored_table(corpus, spec.tokenizers)})
        for x, corpus in zip(spec.metadata.profiles, corpora, strict=True)
    )


def _load(folder: Path, hardware: Hardware) -> tuple[Any, Any]:
    """The model on TensorFlow, and on the engine that a user gets, which gives the scores.

    It also gives a translator its graphs, so that it can later be used without TensorFlow.
    """
    from seq2rnn.decoding.engines.onnx.graphs import store_graphs

    open_model = partial(load, folder, device=hardware.device_name, threads=hardware.threads)
    predictor = open_model(engine="tensorflow")
    if not isinstance(predictor, Translator):
        return predictor, predictor
    if not read_graphs(folder, *read_model(folder)):
        store_graphs(folder, predictor.spec, predictor.backend.model)
    return predictor, open_model()


def is_concluded(run: Run, corpora: list[Corpus]) -> bool:
    if run.unfinished.exists() or not run.report.exists() or any(_unscored(run, corpora)):
        return False
    return all(x.word_table for x in read_metadata(run.model).profiles if x.source_text)


def _unscored(run: Run, corpora: list[Corpus]) -> Iterator[tuple[Corpus, str, StoredSplit]]:
    """Each direction that lacks its scores, and the split to score.

    That is the test split. A translation model that has none is scored on dev.
    """
    splits = run.splits(corpus.direction for corpus in corpora)
    for corpus in corpora:
        name = "dev" if corpus.kind.parallel and not corpus.test else "test"
        stored = getattr(splits[corpus.direction], name)
        if corpus.splits[name] and not stored.scores.exists():
            yield corpus, name, stored


def log_assessment(scores: Scores) -> None:
    for line in scores.assessment:
        log.info(line)
    for warning in scores.warnings:
        log.warn(warning)


def stored_scores(run: Run) -> Iterator[tuple[str, StoredSplit, Scores]]:
    """Each split that has been scored, with a title that names its direction if there are more."""
    metadata = read_metadata(run.model)
    for direction, splits in run.splits(metadata.directions).items():
        for title, split in splits.scored.items():
            if metadata.has_several_directions:
                title = f"{title}, {direction}"
            yield title, split, read_scores(split.scores)


def _score(
    predictor: Predictor,
    parent: Any,
    run: Run,
    corpus: Corpus,
    pairs: Sequence[Pair],
    stored: StoredSplit,
) -> None:
    scores: Any
    if isinstance(predictor, Translator):
        sources, references = map(list, zip(*pairs, strict=True))
        trial = Trial(corpus.direction, sources, [references], Scorer(corpus.direction.target), {})
        outputs, scores = run_trial(trial, predictor, parent, run, corpus)
    else:
        outputs, scores = predictor.evaluate_split(pairs)
        if parent:
            scores = beside_parent(scores, parent.evaluate_split(pairs)[1], run)
    stored.write(pairs)
    if outputs:
        write_lines(stored.folder / TASKS[corpus.kind.task].output_file, outputs)
    write_text(stored.scores, json.dumps(scores.as_dict(), indent=2) + "\n")
