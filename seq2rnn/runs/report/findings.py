"""What a model does with its dev set, as the values that the page's template shows."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Any, TypeVar

import numpy as np

from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.inference.candidates import encode_for_scoring
from seq2rnn.inference.generator import Generator
from seq2rnn.inference.labellers import Labeller
from seq2rnn.inference.pieces import Guess, attention_map, side_by_side
from seq2rnn.inference.predictor import Predictor
from seq2rnn.inference.translator import Translator
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.runs.report import charts
from seq2rnn.runs.report.flow import gradient_flow, verdict
from seq2rnn.text.segment import Pair

MAX_PAIRS = 1000
SAMPLES = 6
LONGEST_SAMPLE = 300
"""In characters."""
LENGTH_GROUPS = 5
PROMPT, SEQUEL = 120, 160

T = TypeVar("T")


@singledispatch
def findings(predictor: Predictor, dev: Sequence[Pair]) -> dict[str, Any]:
    """A kind of predictor that is not registered below gets only the training curves."""
    return {}


def _flow(sizes: np.ndarray) -> dict[str, Any]:
    found = {}
    if len(sizes) > 1 and np.isfinite(sizes).all() and sizes[0] > 0:
        points = [(back, size) for back, size in enumerate(sizes.tolist(), 1) if size > 0]
        svg = charts.lines("Steps back", "Gradient's norm", {"norm": points}, log=True)
        found["flow"] = charts.Chart("Gradient flow", svg, verdict(sizes))
    return found


@findings.register
def _translations(translator: Translator, dev: Sequence[Pair]) -> dict[str, Any]:
    shown = _spread(sorted(filter(_is_readable, dev), key=lambda pair: len(pair.source)), SAMPLES)
    results = translator.search([pair.source for pair in shown], attention=True)
    forced = _forced_translations(translator, shown) if shown else []
    samples = [
        {"pair": pair, "free": best.text, "forced": guesses, "map": attention_map(best)}
        for pair, (best,), guesses in zip(shown, results, forced, strict=True)
    ]
    flow = _flow(gradient_flow(translator, dev))
    return {"translations": samples, "by_length": _bleu_by_length(translator, dev), **flow}


def _forced_translations(translator: Translator, pairs: Sequence[Pair]) -> list[list[Guess]]:
    """Each target's pieces, beside what the model would write after the true ones before them."""
    source, target = translator.spec.tokenizers
    sources, targets = encode_for_scoring(translator.pipeline, pairs)
    batches = (
        PaddedBatch.from_lists([x.ids for x in sources], source.end_id),
        PaddedBatch.from_lists(targets, target.end_id),
    )
    guessed = np.argmax(translator.model.call([batch.ids for batch in batches]), 2).tolist()
    results = []
    for pair, truth, guess in zip(pairs, targets, guessed, strict=True):
        spans = [span.text for span in translator.pipeline.encode(pair.source).spans]
        sides = (target.pieces(ids, spans) for ids in ([*truth, target.end_id], guess))
        results.append(side_by_side(*sides))
    return results


def _bleu_by_length(translator: Translator, dev: Sequence[Pair]) -> charts.Chart:
    sources, references = (np.array(side, object) for side in zip(*dev, strict=True))
    outputs = np.array(translator.translate(sources), object)
    lengths = np.array([len(translator.spec.tokenizers.source.encode(x)) for x in sources])
    edges = np.quantile(lengths, np.arange(1, LENGTH_GROUPS) / LENGTH_GROUPS)
    group, scorer, heights = np.searchsorted(edges, lengths), Scorer(translator.target_language), {}
    for rows in (group == number for number in np.unique(group)):
        name = "–".join(map(str, sorted({lengths[rows].min(), lengths[rows].max()})))
        heights[name] = scorer.bleu(list(outputs[rows]), [list(references[rows])])
    note = f"Beam 5, on {len(dev):,} dev sentences in groups of about equal size."
    return charts.Chart(
        "BLEU by source length", charts.bars("Source pieces", "BLEU", heights), note
    )


@findings.register
def _labels(labeller: Labeller, dev: Sequence[Pair]) -> dict[str, Any]:
    dev = _spread(dev, MAX_PAIRS)
    results = labeller.log_probabilities(pair.source for pair in dev)
    samples: dict[bool, list] = {True: [], False: []}
    for pair, spans in zip(dev, results, strict=True):
        if _is_readable(pair):
            texts = labeller.split(pair.source)
            truths, guesses = labeller.split(pair.target), labeller.best_labels(spans)
            samples[truths == guesses].append(list(zip(texts, truths, guesses, strict=True)))
    shown = [sample for kind in samples.values() for sample in _spread(kind, SAMPLES)]
    flow = _flow(gradient_flow(labeller, dev))
    return {"labelled": shown, "accuracy": labeller.accuracy(dev, results), **flow}


@findings.register
def _continuations(generator: Generator, dev: Sequence[Pair]) -> dict[str, Any]:
    dev, tokenizer = dev[: 10 * MAX_PAIRS], generator.spec.tokenizers.target
    text, samples = "".join(f"{line.source}\n" for line in dev), []
    for start in _spread(range(0, len(text) - 1, PROMPT + SEQUEL), SAMPLES // 2):
        stretch = text[start : start + PROMPT + SEQUEL]
        cut = max(stretch.rfind(" ", 0, PROMPT), stretch.rfind("\n", 0, PROMPT), 0)
        prompt, sequel = stretch[:cut], stretch[cut:]
        before, truth = tokenizer.encode(prompt), tokenizer.encode(sequel)
        guessed = np.argmax(generator.model.call([before + truth])[0, len(before) :], 1)
        forced = side_by_side(tokenizer.pieces(truth), tokenizer.pieces(guessed.tolist()))
        free = generator.generate(prompt, length=len(truth), temperature=0.8)
        samples.append({"prompt": prompt, "sequel": sequel, "forced": forced, "free": free})
    return {"continuations": samples, **_flow(gradient_flow(generator, dev))}


def _is_readable(pair: Pair) -> bool:
    return all(0 < len(side) <= LONGEST_SAMPLE for side in pair)


def _spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items, each from the middle of its share of them."""
    count = min(count, len(items))
    return [items[(2 * n + 1) * len(items) // (2 * count)] for n in range(count)]
