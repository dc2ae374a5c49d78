"""What follows training: the graphs, the settings that dev decides, the test and the report."""

import gc
import json
from collections.abc import Iterator, Sequence

from seq2rnn.api.assessing import assess
from seq2rnn.api.calibrating import calibrate
from seq2rnn.api.hardware import Hardware
from seq2rnn.api.loading import load
from seq2rnn.config.schema import SearchConfig
from seq2rnn.corpus.loading import Corpus
from seq2rnn.hardware.process import release_memory
from seq2rnn.inference.predictor import Predictor
from seq2rnn.inference.translator import Translator
from seq2rnn.io.atomic import write_lines, write_text
from seq2rnn.messages import log
from seq2rnn.metrics.bleu import Evaluation, Scorer
from seq2rnn.metrics.stored import Scores, read_scores
from seq2rnn.storage.model_folder import read_metadata, write_metadata
from seq2rnn.storage.run_folder import Run, StoredSplit
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.segment import Pair


def conclude(run: Run, corpus: Corpus, search: SearchConfig, hardware: Hardware) -> None:
    """It may be called again after an interruption. No split is scored twice."""
    from seq2rnn.api.graphs import store_graphs
    from seq2rnn.report.page import write_report

    gc.collect()  # The trainer's graphs refer to one another.
    release_memory()
    predictor = load(
        run.model, device=hardware.device_name, threads=hardware.threads, engine="tensorflow"
    )
    if isinstance(predictor, Translator):
        store_graphs(run.model, predictor.spec, predictor.backend.model)
        metadata = calibrate(predictor, corpus, search, run.dev_sample_size())
        write_metadata(run.model, metadata)
        predictor = Translator(predictor.spec._replace(metadata=metadata), predictor.backend)
    for own, name, stored in _unscored(run, corpus):
        log.info(f"Scoring the {name} split{f', {own.direction}' * bool(corpus.others)}.")
        directed = predictor.direction(*own.direction) if corpus.others else predictor
        _score(directed, run, own, own.splits[name], stored)
    write_report(run, predictor)
    run.unfinished.unlink(missing_ok=True)


def is_concluded(run: Run, corpus: Corpus) -> bool:
    return run.report.exists() and not run.unfinished.exists() and not any(_unscored(run, corpus))


def _unscored(run: Run, corpus: Corpus) -> Iterator[tuple[Corpus, str, StoredSplit]]:
    """Each direction that lacks its scores, and the split to score.

    That is the test split. A translation model that has none is scored on dev.
    """
    for direction, splits in run.splits(corpus.by_direction).items():
        own = corpus.by_direction[direction]
        name = "dev" if corpus.kind.parallel and not own.test else "test"
        stored = getattr(splits, name)
        if own.splits[name] and not stored.scores.exists():
            yield own, name, stored


def log_assessment(scores: Scores) -> None:
    if isinstance(scores, Evaluation):
        for line in scores.assessment:
            log.info(line)
        for warning in scores.warnings:
            log.warn(warning)


def stored_scores(run: Run) -> Iterator[tuple[str, StoredSplit, Scores]]:
    """Each split that has been scored, with a title that names its direction if there are more."""
    metadata = read_metadata(run.model)
    for direction, splits in run.splits(metadata.profiles).items():
        for title, split in splits.scored.items():
            yield title + f", {direction}" * bool(metadata.others), split, read_scores(split.scores)


def _score(
    predictor: Predictor, run: Run, corpus: Corpus, pairs: Sequence[Pair], stored: StoredSplit
) -> None:
    outputs, scores = predictor.evaluate_split(pairs)
    if isinstance(scores, Evaluation):
        sources, references = zip(*pairs, strict=True)
        scores = assess(scores, Scorer(corpus.direction.target), sources, [references], run, corpus)
    stored.write(pairs)
    if outputs:
        write_lines(stored.folder / TASKS[corpus.kind.task].output_file, outputs)
    write_text(stored.scores, json.dumps(scores.as_dict(), indent=2) + "\n")
