"""Prepares a pair for training or scoring, with the stages that translating uses."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from seq2rnn.text.cleaning import clean, trim_spaces
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.scripts import script_of
from seq2rnn.text.segment import Edit, Pair, Segment, Span
from seq2rnn.text.stages import layout, markup, mnemonics, openings, spans
from seq2rnn.text.stages.folding import remove_invisible


def prepare_pair(pipeline: Pipeline, pair: Pair, only_code: bool = False) -> Pair:
    """Both sides lose their layout and their markup, and the spans that both have become slots.

    Args:
        only_code: whether to leave numbers, names and first words as they are written.
    """
    prepared = _with_slots(pipeline, pair, only_code)
    return prepared if only_code else respell_openings(pipeline, prepared)


def respell_openings(pipeline: Pipeline, prepared: Pair) -> Pair:
    if not pipeline.profile.respells_openings:
        return prepared
    source = openings.lower_first_word(Segment(prepared.source), pipeline.lexicon)
    target = prepared.target
    if source.text != prepared.source:
        target = openings.lower_target(prepared, pipeline.profile, pipeline.tokenizers.target)
    return Pair(openings.set_apart(source).text, target)


def _with_slots(pipeline: Pipeline, pair: Pair, only_code: bool) -> Pair:
    source_text, target_text = _without_layout(
        clean(remove_invisible(pair.source)), clean(pair.target)
    )
    source = pipeline.prepare(Segment(source_text), pipeline.patterns.find(source_text))
    target = pipeline.patterns.protect(target_text)
    target = mnemonics.set_aside(target) if source.mnemonic else target
    target = trim_spaces(spans.restore(markup.set_aside(target) if source.marks else target))
    # A truecased source with a target in capitals would teach the model to shout.
    if not (source.text and target.text) or (source.capitals and target.text.isupper()):
        return Pair(source_text, target_text)
    if not source.spans:
        return Pair(source.text, target.text)

    waiting: dict[str, deque[int]] = defaultdict(deque)
    for offset, span in source.gaps().items():
        if not (only_code and (span.kind == "word" or span.text.isdecimal())):
            waiting[_key(span)].append(offset)
    found = pipeline.patterns.find(target.text)
    whole = [match for match in found if _key(match.span) in waiting]
    words = {span for span in source.spans if span.text[0].isalpha() or span.kind == "word"}
    found = spans.select([*whole, *_find_words(words, target.text)])
    shared = {waiting[_key(x.span)].popleft(): x for x in found if waiting[_key(x.span)]}
    slots = {offset: SLOTS[n % len(SLOTS)] for n, offset in enumerate(sorted(shared))}
    source = source.edited([Edit(n, n + 1, slots.get(n, x.text)) for n, x in source.gaps().items()])
    target = target.edited([Edit(x.start, x.end, slots[offset]) for offset, x in shared.items()])
    return Pair(source.text, target.text)


def _key(span: Span) -> str:
    """Two languages may write one quantity with other separators and spaces."""
    return re.sub(r"(?<=\d)[\s.,'’]", "", span.text)


def _without_layout(source: str, target: str) -> tuple[str, str]:
    if "<" in source:
        texts = [[x.text for x in layout.split(side) if x.text] for side in (source, target)]
        if texts[0] and len(texts[0]) == len(texts[1]):
            return " ".join(texts[0]), " ".join(texts[1])
    bullet = layout.indent(source)
    if bullet and bullet == layout.indent(target):
        return source.removeprefix(bullet), target.removeprefix(bullet)
    return source, target


def _find_words(words: set[Span], text: str) -> Iterator[spans.Match]:
    """A name may have an ending in the target, but it may not be the end of a longer word.

    A name of two or three letters starts many words by chance, so its ending may be one letter.
    """
    for word in sorted(words):
        script = script_of(word.text[0])
        is_short = len(word.text) <= 3 and word.text.istitle()
        ending = "(?![a-z]{2})" if is_short else ""
        for match in re.finditer(re.escape(word.text) + ending, text):
            if not (script and match.start() and script_of(text[match.start() - 1]) == script):
                yield spans.Match(*match.span(), word)
