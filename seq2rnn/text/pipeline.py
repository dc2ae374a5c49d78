"""The one way from a line to ids and back. Training and translating both take it.

line → ICU → layout → sentences → spans → markup → codes → folding → contractions → casing
     → unknown words → openings → ids
ids → text → alignment → loops → slots → signs → ending → casing → markup → spans → sentence

A line is a plain string, or a document's `CodedText`, whose anchors travel inside spans and marks.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seq2rnn.text import coded
from seq2rnn.text.cleaning import clean, clean_line, clean_output, normalise, trim_spaces
from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.scripts import has_letters
from seq2rnn.text.segment import GAP, Edit, Segment, Span
from seq2rnn.text.stages import (
    alignment,
    casing,
    checks,
    codes,
    contractions,
    enclosures,
    endings,
    glossary,
    icu,
    layout,
    markup,
    mnemonics,
    openings,
    sentences,
    signs,
    spans,
    starts,
)
from seq2rnn.text.stages.folding import Typography, decode_entities, remove_invisible
from seq2rnn.text.stages.numbers import NumberFormat
from seq2rnn.text.stages.resources import NO_RESOURCES, Resources
from seq2rnn.text.stages.unknown import UnknownWords
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.text.words import WORD

LONGEST_SENTENCE = 100
"""In pieces. A sentence is cut only if it is longer than this, and than any seen in training."""


class Paragraph(NamedTuple):
    layout: str
    """What stands before the sentences, and is kept as it is."""
    sentences: list[Segment]
    part: int = 0
    """Which of the parts that `icu.set_aside` made of the line it belongs to."""


class Pipeline:
    def __init__(self, profile: TextProfile, tokenizers: Tokenizers) -> None:
        assert profile.source_text
        self.profile, self.tokenizers = profile, tokenizers
        self.lexicon = Lexicon(profile.source_text, tokenizers.source)
        self.patterns = SpanFinder(profile.literals, profile.copying)
        self.numbers = NumberFormat(profile, self.patterns)
        self.typography, self.unknown = Typography(self.lexicon), UnknownWords(self.lexicon)

    @cached_property
    def spells_out(self) -> bool:
        """Whether the model reads the full forms of contractions."""
        return contractions.are_unfamiliar(self.profile.source_language, self.lexicon)

    def encode_line(self, line: str, resources: Resources = NO_RESOURCES) -> list[Paragraph]:
        """A blank line has no paragraphs. Any other is its paragraphs, one after another."""
        approved, line = resources.look_up(line), clean_line(line)
        if not line.strip():
            return []
        if approved:
            return [Paragraph(coded.carry(line.replace(line.strip(), approved), approved), [])]
        if not has_letters(line):
            only_spans = spans.protect(Segment(line), self._find_spans(line, resources))
            return [Paragraph(spans.restore(only_spans).text, [])]
        parts = [coded.carry(remove_invisible(line), line)]
        if "{" in line and self.profile.literals:
            parts = icu.set_aside(parts[0], layout.mask_markup(parts[0]))
        return [
            Paragraph(before, self._encode_block(clean(text), resources), number)
            for number, part in enumerate(parts)
            for before, text in layout.split(part)
        ]

    def prepare(self, segment: Segment, matches: Sequence[spans.Match]) -> Segment:
        """Takes a cleaned sentence through the stages. `matches` are its first spans."""
        segment = decode_entities(spans.protect(segment, matches))
        segment = markup.set_aside(enclosures.note(mnemonics.set_aside(segment)))
        if self.profile.literals:
            segment = codes.release_words(segment, self.lexicon, self.profile.source_language)
            segment = codes.protect(segment, self.lexicon)
        segment = self.typography.fold(segment)
        if contractions.may_have(segment.text) and self.spells_out:
            segment = contractions.spell_out(segment)
        segment = casing.truecase(segment, self.lexicon)
        return self.unknown.protect(segment) if self.profile.literals else segment

    def encode(
        self,
        sentence: str,
        resources: Resources = NO_RESOURCES,
        protected: Sequence[spans.Match] = (),
        substituted: Sequence[spans.Match] = (),
        is_part: bool = False,
    ) -> Segment:
        """A glossary's terms may become spans, or be put in place of the model's words."""
        matches = self._find_spans(sentence, resources, protected)
        segment = Segment(sentence, sentence, is_part=is_part)
        segment = glossary.mark_terms(segment, substituted) if substituted else segment
        segment = spans.merge_lists(spans.merge_touching(self.prepare(segment, matches)))
        if self.profile.respells_openings:
            segment = openings.set_apart(openings.lower_first_word(segment, self.lexicon))
        warnings = checks.source_warnings(segment, self.lexicon)
        if has_letters(segment.text):
            ids = self.tokenizers.source.encode(spans.with_slots(segment))
            return segment._replace(ids=ids, warnings=warnings)
        return self._untranslated(sentence, matches, warnings)

    def _untranslated(
        self, sentence: str, matches: Sequence[spans.Match], warnings: tuple[str, ...]
    ) -> Segment:
        """No word is left for the model, so the sentence stays, but for its terms and numbers."""
        changed = [x for x in matches if x.span != Span(sentence[x.start : x.end])]
        same = spans.protect(Segment(sentence), changed)
        same = casing.capitalise(same, sentence, self.profile.target_language)
        return Segment(spans.restore(same).text, sentence, warnings=warnings)

    def copy_words(self, segment: Segment, ranges: Sequence[tuple[int, int]]) -> list[Segment]:
        """An encoded sentence with these ranges of its text as spans too.

        It gives nothing if the corpus copies not even names, as between two scripts.
        """
        ranges = [x for x in ranges if self.lexicon.may_copy(segment.text[x[0] :])]
        words = [segment.as_written(start, end) for start, end in ranges]
        if not (words and self.profile.literals and self.lexicon.name_kinds):
            return []
        edits = [Edit(*x, GAP, Span(word, "word")) for x, word in zip(ranges, words, strict=True)]
        segment = segment.edited(edits)
        if not has_letters(segment.text):
            matches = self.numbers.find(segment.original)
            return [self._untranslated(segment.original, matches, ("untranslated",))]
        if not all(word.istitle() and self.lexicon.knows_form(word) for word in words):
            segment = segment.warned("unknown_word")
        return [segment._replace(ids=self.tokenizers.source.encode(spans.with_slots(segment)))]

    def split_at_word(
        self, text: str, word: str, resources: Resources, anywhere: bool
    ) -> list[Segment]:
        """Encodes a text as its sentences, or else as two parts that meet near the word.

        It gives nothing if there is no place to cut.

        Args:
            anywhere: whether it may cut before a phrase, if the text has no end of a clause.
        """
        if len(parts := self._split_sentences(text, resources)) > 1:
            return [self.encode(part, resources) for part in parts]
        ends = sentences.clause_ends(text)
        if anywhere and not sentences.nearest_end(text, ends, 0):
            ends = starts.phrase_starts(text, self.lexicon)
        offset = next((x.start() for x in WORD.finditer(text) if x[0] == word), text.find(word))
        nearest = sentences.nearest_end(text, ends, offset)
        parts = sentences.cut_at(text, nearest, self._find_uncuttable(text, resources))
        return [self.encode(part, resources, is_part=True) for part in parts] if parts[1:] else []

    def decode(
        self, source: Segment, ids: Sequence[int], attention: np.ndarray | None = None
    ) -> Segment:
        """Takes the model's ids for a source back through the stages' inverses."""
        text, language = self.tokenizers.target.decode(ids), self.profile.target_language
        output = Segment(text, ids=ids, warnings=source.warnings)
        source = enclosures.mark_lost(source, text)
        output = alignment.place_marks(output, source, attention, self.tokenizers)
        source = enclosures.remove_lost(source)
        output = glossary.substitute_terms(output)
        output = checks.cut_loops(clean_output(output), source, self.profile.length_ratio)
        output = spans.from_slots(output, source)
        output = spans.separate(signs.reconcile(output, source, self.profile), source)
        output = checks.check_length(trim_spaces(output), source, self.profile.length_ratio)
        if not output.text:  # Text never gives a blank.
            return output._replace(text=source.original)
        output = endings.end_like_source(output, source)
        output = casing.capitalise(output, source.original, language, self.profile.keeps_capital)
        output = casing.restore(output, language)
        output = mnemonics.restore(output, source)
        output = signs.check_pairs(spans.restore(markup.restore(output)), source)
        return output._replace(text=coded.carry(normalise(output.text), output.text))

    def _split_sentences(self, text: str, resources: Resources) -> list[str]:
        ends = starts.likely_ends(text, self.lexicon)
        if not (ends or sentences.may_have_several(text)) or resources.look_up(text):
            return [text]
        found, language = self._find_uncuttable(text, resources), self.profile.source_language
        return sentences.split(text, language, found, self.lexicon.knows, ends)

    def _find_spans(
        self, text: str, resources: Resources, terms: Sequence[spans.Match] = ()
    ) -> list[spans.Match]:
        return resources.find_spans(text, self.numbers.find(text), terms)

    def _find_uncuttable(self, text: str, resources: Resources) -> list[spans.Match]:
        """No cut may fall inside a span or a glossary's term."""
        terms = resources.find_terms(text, self.patterns.find(text), self.lexicon.knows_form)
        return self._find_spans(text, resources, terms)

    def _encode_block(self, text: str, resources: Resources) -> list[Segment]:
        """A block stays whole if it is like those in training. The model drops parts of others."""
        found = self._split_sentences(text, resources) if text else []
        parts = [part for sentence in found for part in self._split_label(sentence, resources)]
        is_usual = 1 < len(found) == len(parts) <= self.profile.usual_sentences
        if is_usual and not any(map(resources.look_up, parts)):
            whole = self._encode_within(text, resources, self.profile.longest_source)
            if whole:
                return [whole]
        return [segment for part in parts for segment in self._encode_sentence(part, resources)]

    def _split_label(self, sentence: str, resources: Resources) -> list[str]:
        end = starts.end_of_label(sentence)
        if not end or resources.look_up(sentence):
            return [sentence]
        return sentences.cut_at(sentence, [end], self._find_uncuttable(sentence, resources))

    def _encode_sentence(self, text: str, resources: Resources) -> list[Segment]:
        if approved := resources.look_up(text):
            return [Segment(approved)]
        most = max(self.profile.longest_source, LONGEST_SENTENCE)
        if whole := self._encode_within(text, resources, most):
            return [whole]
        found = self._find_spans(text, resources)

        def fits(part: str) -> bool:
            """Only the number of anchors matters here, so each is measured as a placeholder."""
            return bool(self._encode_within(coded.SIGN.sub("{}", part), resources, most))

        parts = sentences.cut_to_fit(text, fits, found)
        return [self.encode(part, resources) for part in parts]

    def _encode_within(self, text: str, resources: Resources, pieces: int) -> Segment | None:
        """None for a text of more pieces. A far longer one is not even tried."""
        if len(text) > 30 * pieces:
            return None
        segment = self.encode(text, resources)
        return segment if len(segment.ids) <= pieces else None
