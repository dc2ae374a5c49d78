"""What a model does with its dev set, as the values that the page's template shows."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from seq2rnn.corpus.labels import labels_in
from seq2rnn.inference.building import Worker
from seq2rnn.inference.generator import Generator
from seq2rnn.inference.labeller import Labeller
from seq2rnn.inference.translator import Translator
from seq2rnn.metrics.bleu import Scorer
from seq2rnn.report import charts
from seq2rnn.report.flow import gradient_flow, verdict
from seq2rnn.report.pieces import attention_map, side_by_side
from seq2rnn.text.cleaning import Pair, words

MOST_PAIRS = 1000
SAMPLES = 6
LONGEST_SAMPLE = 300
"""In characters."""
LENGTH_GROUPS = 5
PROMPT, SEQUEL = 120, 160

T = TypeVar("T")


def findings(worker: Worker, dev: Sequence[Pair]) -> dict[str, Any]:
    if isinstance(worker, Generator):
        dev = dev[: 10 * MOST_PAIRS]
        found = _continuations(worker, dev)
    else:
        dev = _spread(dev, MOST_PAIRS)
        found = (
            _translations(worker, dev) if isinstance(worker, Translator) else _labels(worker, dev)
        )
    sizes = gradient_flow(worker, dev)
    if len(sizes) > 1 and np.isfinite(sizes).all() and sizes[0] > 0:
        points = [(back, size) for back, size in enumerate(sizes.tolist(), 1) if size > 0]
        svg = charts.lines("Steps back", "Gradient's norm", {"norm": points}, log=True)
        found["flow"] = charts.Chart("Gradient flow", svg, verdict(sizes))
    return found


def _translations(translator: Translator, dev: Sequence[Pair]) -> dict[str, Any]:
    shown = _spread(sorted(filter(_is_readable, dev), key=lambda pair: len(pair.source)), SAMPLES)
    results = translator.search([pair.source for pair in shown], attention=True)
    forced = translator.guess_forced(shown) if shown else []
    samples = [
        {"pair": pair, "free": best.text, "forced": side_by_side(own), "map": attention_map(best)}
        for pair, (best,), own in zip(shown, results, forced, strict=True)
    ]
    return {"translations": samples, "by_length": _bleu_by_length(translator, dev)}


def _bleu_by_length(translator: Translator, dev: Sequence[Pair]) -> charts.Chart:
    sources, references = (np.array(side, object) for side in zip(*dev, strict=True))
    outputs = np.array(translator.translate(sources), object)
    lengths = np.array([len(translator.blueprint.tokenizers.source.encode(x)) for x in sources])
    edges = np.quantile(lengths, np.arange(1, LENGTH_GROUPS) / LENGTH_GROUPS)
    group, scorer, heights = np.searchsorted(edges, lengths), Scorer(translator.target_language), {}
    for rows in (group == number for number in np.unique(group)):
        name = "–".join(map(str, sorted({lengths[rows].min(), lengths[rows].max()})))
        heights[name] = scorer.bleu(list(outputs[rows]), [list(references[rows])])
    note = f"Beam 5, on {len(dev):,} dev sentences in groups of about equal size."
    return charts.Chart(
        "BLEU by source length", charts.bars("Source pieces", "BLEU", heights), note
    )


def _labels(labeller: Labeller, dev: Sequence[Pair]) -> dict[str, Any]:
    results = labeller.log_probabilities(pair.source for pair in dev)
    samples: dict[bool, list] = {True: [], False: []}
    for pair, spans in zip(dev, results, strict=True):
        if _is_readable(pair):
            texts = words(pair.source) if labeller.task == "tag" else [pair.source]
            truths, guesses = labels_in(pair.target, labeller.task), labeller.choose(spans)
            samples[truths == guesses].append(list(zip(texts, truths, guesses, strict=True)))
    shown = [sample for kind in samples.values() for sample in _spread(kind, SAMPLES)]
    return {"labelled": shown, "accuracy": labeller.score(dev, results)}


def _continuations(generator: Generator, dev: Sequence[Pair]) -> dict[str, Any]:
    text, samples = "".join(f"{line.source}\n" for line in dev), []
    for start in _spread(range(0, len(text) - 1, PROMPT + SEQUEL), SAMPLES // 2):
        stretch = text[start : start + PROMPT + SEQUEL]
        cut = max(stretch.rfind(" ", 0, PROMPT), stretch.rfind("\n", 0, PROMPT), 0)
        prompt, sequel = stretch[:cut], stretch[cut:]
        guesses = generator.guess_forced(prompt, sequel)
        free = generator.generate(prompt, length=len(guesses.truth), temperature=0.8)
        samples.append(
            {"prompt": prompt, "sequel": sequel, "forced": side_by_side(guesses), "free": free}
        )
    return {"continuations": samples}


def _is_readable(pair: Pair) -> bool:
    return all(0 < len(side) <= LONGEST_SAMPLE for side in pair)


def _spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items, each from the middle of its share of them."""
    count = min(count, len(items))
    return [items[(2 * n + 1) * len(items) // (2 * count)] for n in range(count)]
