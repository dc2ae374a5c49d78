"""Scores a translator's results against references."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.mismatches import find_mismatches
from seq2rnn.evaluation.scores import Evaluation
from seq2rnn.inference.results import Translation
from seq2rnn.text.cleaning import normalise
from seq2rnn.text.stages.glossary import count_term


def composed(references: Sequence[Sequence[str]]) -> list[list[str]]:
    """The references with their accents written as the model's own output has them."""
    return [[normalise(line) for line in lines] for lines in references]


def evaluate_results(
    scorer: Scorer, results: Sequence[Translation], references: Sequence[Sequence[str]]
) -> Evaluation:
    """The scores, and how many of the sources' spans and terms the translations have.

    A translation whose other signs differ from its source's counts as one span that was lost.
    """
    texts = [result.text for result in results]
    scores = scorer.evaluate(texts, references := composed(references))
    scores = replace(
        scores, warnings=list(find_mismatches(texts, references[0], scorer.is_lenient))
    )
    spans, terms = Counter[str](total=0, survived=0), Counter[str](total=0, survived=0)
    for result in results:
        kept = sum(min(result.text.count(x), n) for x, n in Counter(result.spans).items())
        used = sum(min(count_term(x, result.text), n) for x, n in Counter(result.terms).items())
        spans.update(total=len(result.spans) + ("mismatch" in result.warnings), survived=kept)
        terms.update(total=len(result.terms), survived=used)
    omissions = sum(bool(result.missing) for result in results)
    return replace(scores, spans=dict(spans), terms=dict(terms), omissions=omissions)
