"""Says in plain words how far a model can be trusted, and what is likeliest to improve it."""

from collections.abc import Iterator
from typing import NamedTuple

from seq2rnn.metrics.bleu import BASELINES, Evaluation

MAX_OVERLAP = 0.05
MIN_SENTENCES = 100
FEW_EPOCHS = 6
FEW_PAIRS = 30_000
# Either score is enough, because BLEU is low for long words, and chrF for dense scripts.
_LEVELS = (
    (35, 60, "Most translations should be good drafts, and still need checking."),
    (20, 45, "Translations should give the gist, and many need much editing."),
    (10, 30, "Some short sentences will be right, but most are wrong in places. Check every one."),
    (0, 0, "The model is too weak to translate such text. At best it suggests single words."),
)


class Training(NamedTuple):
    """What is known of how the model came about."""

    pairs: int
    epochs: float
    is_other_subject: bool
    """Whether the text that is scored has far more unknown words than the corpus would have."""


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


def give_verdict(scores: Evaluation, training: Training | None) -> str:
    level = next(text for bleu, chrf, text in _LEVELS if scores.bleu >= bleu or scores.chrf >= chrf)
    unbeaten = _unbeaten(scores)
    if "copy" in unbeaten:
        level = "The model is of no use for such text: it is no better than not translating."
    elif unbeaten:
        level = "The model is no better than looking sentences up in the corpus."
    sentences = [f"Verdict: {level}"]
    if scores.sentences < MIN_SENTENCES:
        sentences.append(f"With under {MIN_SENTENCES} sentences to judge by, this is only a guess.")
    if training and (unbeaten or level != _LEVELS[0][2]):
        sentences.append(_remedy(training))
    return " ".join(sentences)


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
