"""The one way from a line to ids and back. Training and translating both take it."""

from collections.abc import Sequence

from seq2rnn.text import spans
from seq2rnn.text.cleaning import BROKEN, clean
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.sentences import count_sentences, split_paragraph
from seq2rnn.text.tokenizer import Tokenizers

LONGEST_SENTENCE = 100
"""In pieces. A sentence is cut only if it is longer than this, and than any seen in training."""


class Pipeline:
    def __init__(self, profile: TextProfile, tokenizers: Tokenizers) -> None:
        self.profile, self.tokenizers = profile, tokenizers
        self.span_finder = spans.SpanFinder(profile.literals)

    def encode_line(self, line: str) -> list[Segment]:
        """A line stays whole if it is like those in training. Otherwise it is cut up."""
        text, profile = clean(line), self.profile
        whole = self.encode(text)
        size, most = len(whole.ids), max(profile.longest_source, LONGEST_SENTENCE)
        if size <= profile.longest_source and 0 < count_sentences(text) <= profile.usual_sentences:
            return [whole]
        parts = split_paragraph(
            text, lambda part: size <= most or len(self.encode(part).ids) <= most
        )
        return list(map(self.encode, parts))

    def encode(self, sentence: str) -> Segment:
        segment = self.span_finder.protect(Segment(sentence))
        return segment._replace(ids=self.tokenizers.source.encode(segment.text))

    def decode(self, source: Segment, ids: Sequence[int]) -> str:
        """Byte pieces can spell half a character, or only spaces. Then the source is returned."""
        text = self.tokenizers.target.decode([ids])[0].replace(BROKEN, "")
        translation = clean(spans.restore(source._replace(text=text)).text)
        return translation or spans.restore(source).text

    def prepare_pair(self, pair: Pair) -> Pair:
        return self.span_finder.protect_pair(Pair(*map(clean, pair)))

    def encode_pair(self, pair: Pair) -> tuple[list[int], list[int]]:
        """The ids of a pair that has been prepared."""
        source, target = self.tokenizers
        return source.encode(pair.source), target.encode(pair.target)
