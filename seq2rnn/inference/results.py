"""What a translator gives back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from seq2rnn.config.options import SearchOptions
from seq2rnn.text import coded
from seq2rnn.text.pipeline import Paragraph
from seq2rnn.text.stages import icu
from seq2rnn.text.stages.memory import MemoryMatch
from seq2rnn.text.stages.sentences import join_sentences

DOUBTFUL = 0.4
"""A translation with less confidence than this seldom says what its source says."""
LONGEST_ALIGNMENT = 4000
"""In pieces, on either side. A longer paragraph has attention only sentence by sentence."""


class Translation(NamedTuple):
    text: str
    score: float
    """The log-probability over the length to the power of the length penalty."""
    pieces: list[str]
    """The text's pieces, and the end of sentence."""
    source_pieces: list[str]
    sentence_attention: list[np.ndarray]
    """For each sentence [pieces, source pieces], if it was asked for and the model has it."""
    warnings: list[str]
    """Short fixed words, such as `loop`, for what should be checked."""
    spans: list[str]
    """What was to be copied: placeholders, tags, numbers, names and so on."""
    terms: list[str]
    """What the glossary asked for."""
    confidence: float
    """From 0 to 1: the chrF, as a fraction, that such translations reach on the dev set."""
    missing: list[str]
    """The source's words that the translation seems to lack. They bring the warning `omission`."""
    match: MemoryMatch | None = None
    """The memory's closest entry, if any is close."""

    @property
    def attention(self) -> np.ndarray | None:
        """One matrix for the whole text, with the sentences' matrices along its diagonal."""
        shape = len(self.pieces), len(self.source_pieces)
        if not self.sentence_attention or max(shape) > LONGEST_ALIGNMENT:
            return None
        whole = np.zeros(shape, np.float32)
        row = column = 0
        for block in self.sentence_attention:
            whole[row : row + block.shape[0], column : column + block.shape[1]] = block
            row, column = row + block.shape[0], column + block.shape[1]
        return whole

    @property
    def is_doubtful(self) -> bool:
        return bool(self.warnings) or self.confidence < DOUBTFUL

    def _repr_html_(self) -> str:
        from seq2rnn.inference.display import as_html  # Only a notebook needs the templates.

        return as_html(self)


class Score(NamedTuple):
    log_probability: float
    """In nats, summed over the target's pieces."""
    tokens: int
    """The number of those pieces, the end of sentence included."""


def highest_confidence(warnings: Sequence[str]) -> float:
    """A match's votes make a translation look sure, even if it says what another sentence does."""
    return 0.3 if "near_match" in warnings else 1.0


def join(
    paragraphs: Sequence[Paragraph], translations: Iterator[Translation], options: SearchOptions
) -> Translation:
    """A line's translation. Those of its sentences are the next ones in `translations`."""
    if len(paragraphs) == 1 and len(paragraphs[0].sentences) == 1 and not paragraphs[0].layout:
        return next(translations)
    parts: list[Translation] = []
    texts = defaultdict[int, list[str]](list)
    for layout, sentences, number in paragraphs:
        translated = list(islice(translations, len(sentences)))
        texts[number] += [layout, join_sentences([sentence.text for sentence in translated])]
        parts += translated
    joined = [coded.join(*strings) for strings in texts.values()] or [""]
    pieces, length_penalty = [x for part in parts for x in part.pieces], options.length_penalty
    log_probability = sum(part.score * len(part.pieces) ** length_penalty for part in parts)
    sizes = [len(part.text) + 1 for part in parts]
    confidence = np.average([x.confidence for x in parts], weights=sizes) if parts else 1
    warnings = list(dict.fromkeys(word for part in parts for word in part.warnings))
    return Translation(
        text=icu.restore(joined) if len(joined) > 1 else joined[0],
        score=log_probability / max(len(pieces), 1) ** length_penalty,
        pieces=pieces,
        source_pieces=[piece for part in parts for piece in part.source_pieces],
        sentence_attention=[block for part in parts for block in part.sentence_attention],
        warnings=warnings,
        spans=[span for part in parts for span in part.spans if not coded.anchors_of(span)],
        terms=[term for part in parts for term in part.terms],
        confidence=min(float(confidence), highest_confidence(warnings)),
        missing=[word for part in parts for word in part.missing],
    )
