"""The way from lines to what the model reads, and back, as `text.pipeline` takes it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from seq2rnn.export.graph import casing, sentences, spans, strings, unknown
from seq2rnn.export.graph.sentences import LAYOUT
from seq2rnn.export.graph.spans import Segments
from seq2rnn.export.graph.words import GraphLexicon
from seq2rnn.text.cleaning import SPACES
from seq2rnn.text.pipeline import LONGEST_SENTENCE, Pipeline
from seq2rnn.text.stages.contractions import FULL_FORMS
from seq2rnn.text.stages.folding import INVISIBLE


class Translated(NamedTuple):
    text: tf.Tensor
    log_probability: tf.Tensor
    pieces: tf.Tensor
    """Their number, with each end of sentence. It is 0 if nothing went to the model."""

    def joined(self, rows: tf.RaggedTensor, text: tf.Tensor) -> "Translated":
        """These are the translations of the rows' parts, and `text` has each row's."""
        sums = (tf.reduce_sum(rows.with_values(x), 1) for x in self[1:])
        return Translated(text, *sums)


class GraphPipeline:
    def __init__(
        self, pipeline: Pipeline, tokenizer: Any, search: Callable[[tf.Tensor], Translated]
    ) -> None:
        """`search` translates prepared texts, and gives back those that have no letter."""
        self.pipeline, self.profile, self.search = pipeline, pipeline.profile, search
        self.lexicon = GraphLexicon(pipeline.lexicon, tokenizer)

    def translate(self, lines: tf.Tensor) -> Translated:
        lines = strings.remove(strings.clean_line(lines), INVISIBLE)
        rows = sentences.split_blocks(tf.where(strings.has(lines, r"[^\t\pZ]"), lines, ""))
        layout, block, spaces = sentences.set_margins_aside(rows.values, LAYOUT, f"[{SPACES}]+")
        found = self._translate_blocks(strings.clean(block))
        return found.joined(rows, strings.join(rows, layout + found.text + spaces))

    def _translate_blocks(self, text: tf.Tensor) -> Translated:
        source = Segments.of(text)
        if self.profile.literals:
            source = source.protect(spans.mark_spans(text, self.pipeline.patterns.shapes))
            source = Segments(source.text, spans.localise(source.spans, self.pipeline.numbers))
        rows = sentences.split(source.text, self.lexicon, self.profile)
        emoji = f"(?:{sentences.emoji()}| )+"
        before, sentence, after = sentences.set_margins_aside(rows.values, emoji, emoji)
        found = self._translate_sentences(source.with_text(sentence))
        return found.joined(rows, sentences.join(rows, before + found.text + after))

    def _translate_sentences(self, original: Segments) -> Translated:
        profile, as_written = self.profile, original.restore()
        source, is_shouted = self._prepare(original)
        most = max(profile.longest_source, LONGEST_SENTENCE)
        rows = sentences.cut_to_fit(source.text, self.lexicon, most)
        parts = source.with_text(sentences.trim_spaces(rows.values))
        found = self.search(spans.with_slots(parts.text))

        text = found.text
        if profile.literals:
            text = spans.remove_invented(text, parts.text, profile.copying.added_signs)
        output = spans.from_slots(text, parts)
        text = sentences.end_like_source(sentences.join(rows, output.text), source.text)
        if profile.keeps_capital:
            text = casing.capitalise(text, as_written, profile.target_language)
        text = tf.where(is_shouted, casing.in_capitals(text, profile.target_language), text)
        found = found.joined(rows, output.with_text(text).restore())
        is_untranslated = (found.pieces == 0) | (found.text == "")
        return found._replace(text=tf.where(is_untranslated, as_written, found.text))

    def _prepare(self, source: Segments) -> tuple[Segments, tf.Tensor]:
        """The sentences as the model is to read them, and whether each was shouted."""
        fold = self.pipeline.typography.fold_character
        table = {x: fold(x) for x in strings.characters(lambda x: fold(x) != x)}
        text = strings.translate(source.text, table)
        for pattern, full_form in FULL_FORMS.items() if self.pipeline.spells_out else ():
            text = strings.replace(text, pattern, full_form)
        text, is_shouted = casing.truecase(text, self.lexicon)
        source = source.with_text(text)
        if self.profile.literals:
            source = spans.merge_lists(unknown.protect(source, self.lexicon))
        if self.profile.respells_openings:
            source = source.with_text(casing.respell_openings(source.text, self.lexicon))
        return source, is_shouted
