"""Lets the dev set choose a trained model's length penalty, and calibrate its confidence."""

from collections.abc import Sequence
from typing import Any

from sacrebleu import CHRF

from seq2rnn.config.options import SearchOptions
from seq2rnn.config.schema import SearchConfig
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.scores import MAIN_METRICS, Comparison, is_clear_gain
from seq2rnn.inference import confidence
from seq2rnn.inference.candidates import Candidate
from seq2rnn.inference.translator import Translator
from seq2rnn.messages import log
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.profile import Regression
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.stages.sentences import join_sentences

MIN_PAIRS_TO_CHOOSE = 100
LONGER = (1.5, 2.5)
"""The length penalties to try if the translations are too short."""
MIN_LENGTH = 0.98
"""As a share of the references' length."""


def calibrate(
    translator: Translator, corpora: list[Corpus], config: SearchConfig, max_pairs: int
) -> ModelSpec:
    """The model's spec, with what dev decides for each direction."""
    profiles = []
    for corpus in corpora:
        directed = translator.direction(*corpus.direction)
        chosen = _choose(directed, spread(corpus.dev, max_pairs), config)
        profiles.append(directed.profile.model_copy(update=chosen))
    return translator.spec.with_profiles(profiles)


def _choose(translator: Translator, dev: Sequence[Pair], config: SearchConfig) -> dict[str, Any]:
    sentences, references = _single_sentences(translator, dev)
    scorer, penalty = Scorer(translator.target_language), config.length_penalty

    def search(length_penalty: float, consensus: int = 0) -> list[list[Candidate]]:
        options = SearchOptions.checked(length_penalty=length_penalty, consensus=consensus)
        return [parts for (parts,) in translator.decode(sentences, options)]

    chosen = 1 if penalty is None else penalty
    found = search(chosen, config.consensus)
    is_short = sum(map(len, _texts(found))) < MIN_LENGTH * sum(map(len, references))
    if penalty is None and is_short and len(found) >= MIN_PAIRS_TO_CHOOSE and not config.consensus:
        default, best_gain = _texts(found), 0.0
        for longer in LONGER:
            other = search(longer)
            comparison = scorer.compare(default, _texts(other), [references])
            if (gain := significant_gain(comparison, tries=len(LONGER))) > best_gain:
                chosen, found, best_gain = longer, other, gain
        if best_gain:
            direction = translator.profile.direction
            log.info(f"From {direction}, a length penalty of {chosen:g} is clearly better on dev.")
    regression = _fit_confidence(found, references, chosen)
    return {"length_penalty": chosen, "consensus": config.consensus, "confidence": regression}


def _texts(found: list[list[Candidate]]) -> list[str]:
    return [join_sentences([part.output.text for part in parts]) for parts in found]


def _fit_confidence(
    found: list[list[Candidate]], references: list[str], length_penalty: float
) -> Regression | None:
    metric, features, qualities = CHRF(), [], []
    for (whole, *more), reference in zip(found, references, strict=True):
        if whole.source.ids and not more:
            features.append(confidence.describe(whole, length_penalty))
            qualities.append(metric.sentence_score(whole.output.text, [reference]).score / 100)
    return confidence.fit_regression(features, qualities) if features else None


def significant_gain(comparison: Comparison, tries: int) -> float:
    """The sum of the gains in BLEU and chrF, or 0 if it may be luck."""
    default, other = comparison.baseline, comparison.other
    gains = {name: getattr(other, name) - getattr(default, name) for name in MAIN_METRICS}
    return sum(gains.values()) if is_clear_gain(gains, comparison.p_values, tries) else 0.0


def _single_sentences(
    translator: Translator, pairs: Sequence[Pair]
) -> tuple[list[Segment], list[str]]:
    """Leaves out the pairs that the model gets in parts, since a part has no reference."""
    sentences, references = [], []
    for source, target in pairs:
        parts = [x for block in translator.pipeline.encode_line(source) for x in block.sentences]
        if len(parts) == 1 and parts[0].ids and target:
            sentences += parts
            references.append(target)
    return sentences, references
