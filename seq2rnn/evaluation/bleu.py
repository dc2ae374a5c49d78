"""BLEU, chrF and TER of plain text, by sacreBLEU, with bootstrap intervals (Koehn 2004)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.evaluation.scores import MAIN_METRICS, Comparison, Evaluation
from seq2rnn.text.languages import base_language

if TYPE_CHECKING:
    from sacrebleu.metrics.base import Metric

RESAMPLES = 1000
SEED = 12345  # sacreBLEU's own, so that its command line draws the same resamples.

Lines = Sequence[str]

# The default, 13a, finds words by spaces, which these languages use otherwise or not at all.
_TOKENIZERS = {
    **dict.fromkeys(("zh", "yue", "wuu", "lzh"), "zh"),
    **dict.fromkeys(("th", "lo", "km", "my", "bo", "dz"), "char"),
    "ja": "ja-mecab",
    "ko": "ko-mecab",
}


class Scorer:
    """Scores translations into one language.

    Everywhere, `references` is a list of reference sets, each with a line for every hypothesis.

    Args:
        ter: whether to measure TER too.
        moses: whether to score lower-cased, Moses-tokenized text, as many papers do.

    Raises:
        UserError: if the language's BLEU tokenizer is not installed.
    """

    def __init__(self, language: str, *, ter: bool = False, moses: bool = False) -> None:
        from sacrebleu.metrics import BLEU, CHRF, TER

        code = base_language(language)
        tokenizer = _TOKENIZERS.get(code, "none" if moses else "13a")
        self.language, self.is_lenient = code, moses
        try:
            bleu = BLEU(tokenize=tokenizer, force=True)  # `force` only silences a warning.
        except RuntimeError as error:
            raise UserError(
                f"BLEU for '{language}' needs the {tokenizer} tokenizer, which is not installed. "
                f'Run: pip install "sacrebleu[{code}]"'
            ) from error
        self._metrics: dict[str, Metric] = {
            "bleu": bleu,
            "chrf": CHRF(),
            "chrf_plus_plus": CHRF(word_order=2),
        }
        if ter:
            by_character = tokenizer in ("zh", "ja-mecab")
            self._metrics["ter"] = TER(normalized=by_character, asian_support=by_character)

    def bleu(self, hypotheses: Lines, references: Sequence[Lines]) -> float:
        """BLEU alone and with no interval, which is quick enough for validation."""
        return self._metrics["bleu"].corpus_score(*self._prepare(hypotheses, references)).score

    def quick_scores(self, hypotheses: Lines, references: Sequence[Lines]) -> dict[str, float]:
        """BLEU and chrF, with no intervals."""
        prepared = self._prepare(hypotheses, references)
        return {x: self._metrics[x].corpus_score(*prepared).score for x in MAIN_METRICS}

    def evaluate(self, hypotheses: Lines, references: Sequence[Lines]) -> Evaluation:
        return self._summarise(self._measure(hypotheses, references), len(hypotheses))

    def compare(self, baseline: Lines, other: Lines, references: Sequence[Lines]) -> Comparison:
        """Tests whether two systems differ, by scoring both on the same resamples."""
        first, second = self._measure(baseline, references), self._measure(other, references)
        return Comparison(
            baseline=self._summarise(first, len(baseline)),
            other=self._summarise(second, len(other)),
            p_values={name: _p_value(first[name], second[name]) for name in self._metrics},
        )

    def _measure(self, hypotheses: Lines, references: Sequence[Lines]) -> dict[str, _Bootstrap]:
        prepared = self._prepare(hypotheses, references)
        return {name: _bootstrap(metric, *prepared) for name, metric in self._metrics.items()}

    def _prepare(
        self, hypotheses: Lines, references: Sequence[Lines]
    ) -> tuple[Lines, Sequence[Sequence[Any]]]:
        _check_aligned(hypotheses, references)
        if self.is_lenient:
            hypotheses, *references = (
                moses_tokenize(x, self.language) for x in (hypotheses, *references)
            )
        filled = [lines for lines in references if any(map(str.strip, lines))] or references[:1]
        rows = map(_without_blanks, zip(*filled, strict=True))
        return hypotheses, list(zip(*rows, strict=True))

    def _summarise(self, measured: dict[str, _Bootstrap], sentences: int) -> Evaluation:
        signature = str(self._metrics["bleu"].get_signature())
        if self.is_lenient:
            signature = signature.replace("case:mixed", "case:lc") + "|moses:lc.norm.tok"
        return Evaluation(
            bleu=measured["bleu"].score,
            chrf=measured["chrf"].score,
            chrf_plus_plus=measured["chrf_plus_plus"].score,
            ter=measured["ter"].score if "ter" in measured else None,
            signature=signature,
            intervals={name: bootstrap.interval() for name, bootstrap in measured.items()},
            sentences=sentences,
        )


def moses_tokenize(lines: Lines, language: str) -> list[str]:
    """Lower-cases, normalises punctuation and tokenizes, as for WMT's `lc.norm.tok` files.

    Those files are known by their escaped quotes, and are not tokenized twice.
    """
    from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

    if any("&apos;" in x or "&quot;" in x for x in lines) and all(x == x.lower() for x in lines):
        return list(map(MosesDetokenizer(language).unescape_xml, lines))
    normaliser, tokenizer = MosesPunctNormalizer(language), MosesTokenizer(language)
    # Moses's own script sees each line's end, and one of its rules for quotes needs it.
    normalised = (normaliser.normalize(f"{line.lower()}\n") for line in lines)
    return [tokenizer.tokenize(line, return_str=True, escape=False) for line in normalised]


def _without_blanks(references: Lines) -> Sequence[str | None]:
    """sacreBLEU takes a blank reference for a very short one, but skips None. It needs one left."""
    if not any(map(str.strip, references)):
        return references
    return [line if line.strip() else None for line in references]


def _check_aligned(hypotheses: Lines, references: Sequence[Lines]) -> None:
    """sacreBLEU would silently score only as many lines as the shortest input has."""
    if any(isinstance(reference, str) for reference in references):
        raise UserError("References are a list of reference sets. For one set, pass [references].")
    for number, reference in enumerate(references, start=1):
        if len(reference) != len(hypotheses):
            which = f"reference {number}" if len(references) > 1 else "the reference"
            raise UserError(
                f"The line counts differ: {len(hypotheses):,} in the translation and "
                f"{len(reference):,} in {which}. Give one reference line for each translated line."
            )
    if not hypotheses or not references:
        raise UserError(
            f"There is nothing to score (translated lines: {len(hypotheses):,}, reference sets: "
            f"{len(references)}). Give at least one of each."
        )


class _Bootstrap(NamedTuple):
    score: float
    resampled: list[float]
    """The scores of test sets drawn from the real one with replacement."""

    def interval(self) -> tuple[float, float]:
        ordered, tail = sorted(self.resampled), len(self.resampled) // 40
        return ordered[tail], ordered[-tail - 1]


def _bootstrap(metric: Metric, hypotheses: Lines, references: Sequence[Lines]) -> _Bootstrap:
    """Draws one resample at a time. sacreBLEU holds all at once, which takes 70 kB a sentence."""
    import numpy as np

    counts = np.array(metric._extract_corpus_statistics(hypotheses, references))  # [line, count]

    def score(lines: np.ndarray) -> float:
        return float(metric._compute_score_from_stats(lines.sum(axis=0).tolist()).score)

    random = np.random.default_rng(SEED)
    resampled = [score(random.choice(counts, len(counts))) for _ in range(RESAMPLES)]
    return _Bootstrap(score(counts), resampled)


def _p_value(first: _Bootstrap, second: _Bootstrap) -> float:
    """sacreBLEU's paired test, but counting ties: without them a system differs from itself."""
    gaps = [abs(a - b) for a, b in zip(first.resampled, second.resampled, strict=True)]
    mean = sum(gaps) / len(gaps)
    as_large = sum(gap - mean >= abs(first.score - second.score) for gap in gaps)
    return (as_large + 1) / (len(gaps) + 1)
