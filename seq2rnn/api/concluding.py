"""What follows training: the graphs, the settings that dev decides, the test and the report."""

import gc
import json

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
from seq2rnn.storage.model_folder import write_metadata
from seq2rnn.storage.run_folder import Run, StoredSplit
from seq2rnn.tasks.registry import TASKS


def conclude(run: Run, corpus: Corpus, search: SearchConfig, hardware: Hardware) -> None:
    """A test split that has its scores is not scored again."""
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
    for direction, splits in run.splits(corpus.by_direction).items():
        own = corpus.by_direction[direction]
        if own.test and not splits.test.scores.exists():
            log.info(f"Scoring the test split{f', {direction}' * bool(corpus.others)}.")
            directed = predictor.direction(*direction) if corpus.others else predictor
            _test(directed, run, own, splits.test)
    write_report(run, predictor)
    run.unfinished.unlink(missing_ok=True)


def is_concluded(run: Run, corpus: Corpus) -> bool:
    splits = run.splits(corpus.by_direction)
    tests = (splits[direction].test for direction, own in corpus.by_direction.items() if own.test)
    files = [run.report, *(test.scores for test in tests)]
    return all(path.exists() for path in files) and not run.unfinished.exists()


def _test(predictor: Predictor, run: Run, corpus: Corpus, stored: StoredSplit) -> None:
    outputs, scores = predictor.evaluate_split(corpus.test)
    if isinstance(scores, Evaluation):
        sources, references = zip(*corpus.test, strict=True)
        scores = assess(scores, Scorer(corpus.direction.target), sources, [references], run, corpus)
    stored.write(corpus.test)
    if outputs:
        write_lines(stored.folder / TASKS[corpus.kind.task].output_file, outputs)
    write_text(stored.scores, json.dumps(scores.as_dict(), indent=2) + "\n")
