"""Puts a translation model's scores beside two baselines, and gives a verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from seq2rnn.corpus.carving import text_key
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.inference.results import composed
from seq2rnn.metrics.bleu import Evaluation, Scorer
from seq2rnn.metrics.nearest import nearest_rows
from seq2rnn.metrics.verdict import Training, find_warnings, give_verdict
from seq2rnn.storage.run_folder import Run
from seq2rnn.text.scripts import WORD
from seq2rnn.text.segment import Pair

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
        texts = [[x[:MAX_CHARACTERS_TO_SEARCH] for x in own] for own in (_sources(known), sources)]
        outputs["nearest"] = [known[row].target for row in nearest_rows(*texts)]
        keys = [text_key(source) for source in sources if source.strip()]
        shared = corpus.find_in_train(keys)
        overlap = sum(key in shared for key in keys) / max(len(keys), 1)
        epochs = max((record["epochs"] for record in run.records()), default=0)
        training = Training(len(corpus.train), epochs, _is_other_subject(*texts))
    references = composed(references)
    baselines = {name: scorer.quick_scores(lines, references) for name, lines in outputs.items()}
    scores = replace(scores, baselines=baselines, overlap=overlap)
    warnings = [*scores.warnings, *find_warnings(scores)]
    return replace(scores, verdict=give_verdict(scores, training), warnings=warnings)


def _sources(pairs: Sequence[Pair]) -> list[str]:
    return [pair.source for pair in pairs]


def _is_other_subject(known: list[str], sources: list[str]) -> bool:
    """In more text of one kind, about as many words are new as occur only once in the corpus."""
    counts = Counter(word for text in known for word in WORD.findall(text.casefold()))
    words = [word for text in sources for word in WORD.findall(text.casefold())]
    expected = sum(count == 1 for count in counts.values()) / max(counts.total(), 1)
    return sum(word not in counts for word in words) > len(words) * (1.5 * expected + 0.03)
