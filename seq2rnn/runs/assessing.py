"""Gives a translator's scores baselines and a verdict, and compares other models with a parent."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.corpus.reading.carving import find_seen, text_key
from seq2rnn.evaluation.accuracy import Accuracy
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.likelihood import Likelihood
from seq2rnn.evaluation.nearest import nearest_rows
from seq2rnn.evaluation.scores import Evaluation
from seq2rnn.evaluation.verdict import (
    MAX_OVERLAP,
    UNKNOWN_ANCESTRY,
    Training,
    find_warnings,
    give_verdict,
)
from seq2rnn.inference.evaluating import composed
from seq2rnn.runs.ancestry import inherited_text
from seq2rnn.storage.run_folder import Run
from seq2rnn.text.segment import Pair
from seq2rnn.text.words import WORD

MAX_PAIRS_TO_SEARCH = 50_000
MAX_CHARACTERS_TO_SEARCH = 300
"""Of each sentence."""


def assess(
    scores: Evaluation,
    scorer: Scorer,
    sources: Sequence[str],
    references: Sequence[Sequence[str]],
    run: Run | None,
    corpus: Corpus | None,
) -> Evaluation:
    """Without the direction's `corpus`, copying is the only baseline."""
    outputs, overlap, training = {"copy": sources}, None, None
    if run and corpus:
        known = spread(corpus.train, MAX_PAIRS_TO_SEARCH)
        texts = _beginnings(pair.source for pair in known), _beginnings(sources)
        outputs["nearest"] = [known[row].target for row in nearest_rows(*texts)]
        keys = [text_key(source) for source in sources if source.strip()]
        shared = corpus.find_in_train(keys)
        overlap = sum(key in shared for key in keys) / max(len(keys), 1)
        epochs = max((record["epochs"] for record in run.records()), default=0)
        is_toy = all(part.location.startswith("toy:") for part in corpus.part_counts)
        training = Training(len(corpus.train), epochs, _is_other_subject(*texts), is_toy)
    references = composed(references)
    baselines = {name: scorer.quick_scores(lines, references) for name, lines in outputs.items()}
    scores = replace(scores, baselines=baselines, overlap=overlap)
    warnings = [*scores.warnings, *find_warnings(scores)]
    doubt = _doubt(run, list(map(Pair, sources, references[0]))) if run else None
    return replace(scores, verdict=give_verdict(scores, training, doubt), warnings=warnings)


def beside_parent(scores: Accuracy | Likelihood, parent: Any, run: Run) -> Accuracy | Likelihood:
    """For the tasks that have no verdict. `parent` is the parent's score, of the same kind."""
    warnings = [] if inherited_text(run).is_complete else [UNKNOWN_ANCESTRY]
    if isinstance(scores, Accuracy):
        is_better = scores.accuracy > parent.accuracy
    else:
        is_better = scores.bits_per_character < parent.bits_per_character
    if not is_better:
        warnings.append("On this text the model is no better than its parent.")
    return replace(scores, parent=parent, warnings=warnings)


def _doubt(run: Run, pairs: Sequence[Pair]) -> str | None:
    """Why the pairs may not be new to a fine-tuned model."""
    inherited = inherited_text(run)
    if not inherited.is_complete:
        return UNKNOWN_ANCESTRY
    share = np.mean(find_seen(pairs, inherited.keys, parallel=True))
    if share > MAX_OVERLAP:
        return f"The parent model or an ancestor was trained on {share:.0%} of these sentences."
    return None


def _beginnings(texts: Iterable[str]) -> list[str]:
    return [text[:MAX_CHARACTERS_TO_SEARCH] for text in texts]


def _is_other_subject(known: list[str], sources: list[str]) -> bool:
    """In more text of one kind, about as many words are new as occur only once in the corpus."""
    counts = Counter(word for text in known for word in WORD.findall(text.casefold()))
    words = [word for text in sources for word in WORD.findall(text.casefold())]
    expected = sum(count == 1 for count in counts.values()) / max(counts.total(), 1)
    return sum(word not in counts for word in words) > len(words) * (1.5 * expected + 0.03)
