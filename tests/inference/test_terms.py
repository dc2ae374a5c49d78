from seq2rnn.inference.candidates import Candidate
from seq2rnn.inference.terms import _variants
from seq2rnn.text.segment import Segment, Span
from seq2rnn.text.stages.spans import Match


def test_a_variant_has_the_term_and_the_final_mark_and_nearly_the_same_words():
    source = Segment("Open the page.", "Open the page.")
    best, other_article = "Öffne den Seite.", "Öffne die Seite."
    unfit = "Öffne die Seite", "Öffne die Site.", "Zeige eine Seite.", "Öffne Seite."
    beam = [Candidate(source, Segment(text)) for text in (best, *unfit, other_article)]
    variants = _variants(beam, [], [Match(9, 13, Span("Seite"))])
    assert [variant.output.text for variant in variants] == [best, other_article]


def test_a_vowel_sign_is_not_taken_for_the_final_mark():
    source = Segment("Open the page.", "Open the page.")
    beam = [Candidate(source, Segment(text)) for text in ("पृष्ठ खोलें।", "पृष्ठ खोलें")]
    assert _variants(beam, [], [Match(9, 13, Span("पृष्ठ"))]) == beam[:1]
