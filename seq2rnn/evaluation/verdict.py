"""Says in plain words how far a model can be trusted, and what is likeliest to improve it."""

from collections.abc import Iterator
from typing import NamedTuple

from seq2rnn.evaluation.scores import (
    BASELINES,
    MAIN_METRICS,
    Evaluation,
    is_clear_gain,
    is_significant,
)

MAX_OVERLAP = 0.05
MIN_SENTENCES = 100
FEW_EPOCHS = 6
FEW_PAIRS = 30_000
UNKNOWN_ANCESTRY = (
    "It is not known what the parent model or one of its ancestors was trained on, and dev and "
    "test may hold that text."
)
TOY = (
    "This corpus is a toy, generated from a small grammar. The model translates only sentences of "
    "that kind, and its scores say nothing about real text."
)
# Either score is enough, because BLEU is low for long words, and chrF for dense scripts.
_LEVELS = (
    (50, 70, "Most translations should be good drafts, and still need checking."),
    (
        30,
        55,
        "Half or more of the translations should say what their sources say. The others lose or "
        "change something, and only some of those get a warning. Check every one.",
    ),
    (20, 45, "Short, common sentences should be right, but most others lose or change something."),
    (10, 30, "Some short sentences will be right, but most are wrong in places. Check every one."),
    (0, 0, "The model is too weak to translate such text. At best it suggests single words."),
)


class Training(NamedTuple):
    """What is known of how the model came about."""

    pairs: int
    epochs: float
    is_other_subject: bool
    """Whether the text that is scored has far more unknown words than the corpus would have."""
    is_toy: bool = False


def find_warnings(scores: Evaluation) -> Iterator[str]:
    for name, baseline in _unbeaten(scores).items():
        yield (
            f"The model does not beat {BASELINES[name]}: BLEU {scores.bleu:.1f} and chrF "
            f"{scores.chrf:.1f}, against {baseline['bleu']:.1f} and {baseline['chrf']:.1f}."
        )
    if scores.overlap and scores.overlap > MAX_OVERLAP:
        yield (
            f"The test set overlaps train: {scores.overlap:.0%} of its sources are there too. "
            "New text will score lower. Test on sentences that training lacks."
        )


def give_verdict(scores: Evaluation, training: Training | None, doubt: str | None = None) -> str:
    """`doubt` is a sentence that says why the text that was scored may not be new to the model."""
    shortfall = _short_of_parent(scores)
    if doubt:
        return " ".join(filter(None, ["No verdict.", doubt, shortfall]))
    level = next(text for bleu, chrf, text in _LEVELS if scores.bleu >= bleu or scores.chrf >= chrf)
    if training and training.is_toy:
        level = TOY
    unbeaten = _unbeaten(scores)
    if "copy" in unbeaten:
        level = "The model is of no use for such text: it is no better than not translating."
    elif unbeaten:
        level = "The model is no better than looking sentences up in the corpus."
    sentences = ["Verdict:"]
    if shortfall:
        sentences.append(shortfall)
    if unbeaten or not shortfall:
        sentences.append(level)
    if scores.sentences < MIN_SENTENCES:
        sentences.append(f"With under {MIN_SENTENCES} sentences to judge by, this is only a guess.")
    if training and not shortfall and (unbeaten or level not in (_LEVELS[0][2], TOY)):
        sentences.append(_remedy(training))
    return " ".join(sentences)


def _short_of_parent(scores: Evaluation) -> str | None:
    """What to say of a fine-tuned model, unless it clearly beats its parent."""
    parent = scores.parent
    if not parent:
        return None
    gains = {name: getattr(scores, name) - getattr(parent, name) for name in MAIN_METRICS}
    if is_clear_gain(gains, parent.p_values):
        return None
    differs = any(is_significant(parent.p_values[name], tries=len(gains)) for name in gains)
    if differs and max(gains.values()) <= 0:
        return "On this text the model is worse than its parent."
    return "On this text the model is not significantly better than its parent."


def _unbeaten(scores: Evaluation) -> dict[str, dict[str, float]]:
    """BLEU may be zero for both, so only chrF must be strictly better."""
    return {
        name: baseline
        for name, baseline in (scores.baselines or {}).items()
        if scores.chrf <= baseline["chrf"] or scores.bleu < baseline["bleu"]
    }


def _remedy(training: Training) -> str:
    if training.epochs < FEW_EPOCHS:
        return f"It has seen its text only {training.epochs:.1f} times, so train it for longer."
    if training.is_other_subject:
        return (
            "This text has many words that training lacks. Add pairs or a `data.dictionary` on "
            "its subject."
        )
    if training.pairs < FEW_PAIRS:
        return (
            f"{training.pairs:,} pairs are few. Add more pairs, even of a related language, or "
            "more words in `data.dictionary` or text in `data.monolingual`."
        )
    return "Look for wrong pairs with `seq2rnn audit`, then train for longer."
