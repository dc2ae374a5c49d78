"""Turns what the search has found into what a user is given."""

from seq2rnn.config.options import SearchOptions
from seq2rnn.inference import confidence
from seq2rnn.inference.candidates import Candidate
from seq2rnn.inference.results import Translation, join
from seq2rnn.text.coded import as_written
from seq2rnn.text.pipeline import Paragraph, Pipeline
from seq2rnn.text.stages.glossary import missing_terms


def describe_sentence(
    parts: list[Candidate], pipeline: Pipeline, options: SearchOptions
) -> Translation:
    translations = (_describe(part, pipeline, options.length_penalty) for part in parts)
    return join([Paragraph("", [part.source for part in parts])], translations, options)


def _describe(candidate: Candidate, pipeline: Pipeline, length_penalty: float) -> Translation:
    source, output, (reader, writer) = candidate.source, candidate.output, pipeline.tokenizers
    spans = [as_written(span.text) for span in source.spans]
    copied = [span.text for span in source.spans if span.kind != "term"]
    copied += [
        text.strip() for mark in source.marks for text in (mark.opening, mark.closing) if text
    ]
    warnings = list(output.warnings)
    if candidate.terms and missing_terms(candidate.terms, output.text):
        warnings.append("term_missing")
    return Translation(
        text=output.text,
        score=candidate.score,
        pieces=writer.pieces([*output.ids, writer.end_id], spans) if source.ids else [],
        source_pieces=reader.pieces([*source.ids, reader.end_id], spans) if source.ids else [],
        sentence_attention=[] if candidate.attention is None else [candidate.attention],
        warnings=warnings,
        spans=copied,
        terms=list(candidate.terms),
        confidence=confidence.estimate(candidate, length_penalty, pipeline.profile.confidence),
        missing=candidate.missing_words,
    )
