"""Protects the spans that a small model could not spell out: numbers, placeholders, terms...

Each span is swapped for a slot, a single piece that the model has learned to carry over. There are
eight slots. The ninth span has the first slot again, and so on.
"""

import html
import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from seq2rnn.text import coded, patterns
from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import FINAL_MARKS, SLOTS
from seq2rnn.text.placeholders import has_unnumbered
from seq2rnn.text.segment import GAP, Edit, Segment, Span
from seq2rnn.text.words import ends_with_word

_IN_A_CODE = lazy(re.compile, "[&*,/:;~-]{0,2}")
MANY_SPANS = 4
LIST_CONNECTOR = lazy(re.compile, "[ ,;/|+=-]{0,3}")
_SLOT = lazy(re.compile, f"[{SLOTS}]")
_AFTER_THE_END = lazy(re.compile, patterns.AFTER_THE_END)
_TAG = lazy(re.compile, f"{patterns.TAG}|[{coded.TAGS}]", re.ASCII)
_TAG_NAME = lazy(re.compile, r"</?([\w:.-]+)")
_VOID_TAGS = ("img", "input", "wbr")
_TEMPLATE_BLOCK = lazy(
    re.compile, rf"\{{%|\{{\{{[#/^]|\{{\{{else\b|<%[^=]|\[X\d+X\]|{patterns.BBCODE}"
)
"""[X7X] is how Weblate sends both placeholders and tags."""


class Match(NamedTuple):
    start: int
    end: int
    span: Span


def select(*groups: Iterable[Match]) -> list[Match]:
    """Matches that do not overlap, in order. An earlier group wins, and in it the longer match."""
    taken: set[int] = set()
    chosen = []
    for group in groups:
        for match in sorted(group, key=lambda match: match.start - match.end):
            if taken.isdisjoint(offsets := range(match.start, match.end)):
                taken.update(offsets)
                chosen.append(match)
    return sorted(chosen)


def widen(matches: Iterable[Match], others: Sequence[Match], text: str) -> Iterator[Match]:
    """Extends each match over those of `others`, which are in order, that it would cut."""
    starts, ends = [x.start for x in others], [x.end for x in others]
    for start, end, _ in matches:
        if overlapped := others[bisect_right(ends, start) : bisect_left(starts, end)]:
            start, end = min(start, overlapped[0].start), max(end, overlapped[-1].end)
        yield Match(start, end, Span(text[start:end]))


def with_anchors(matches: Sequence[Match], text: str) -> list[Match]:
    """Puts each anchor into a span: the match that it is in, or else a span of its own."""
    if not coded.anchors_of(text):
        return list(matches)
    signs = (Match(*x.span(), Span(x[0])) for x in coded.SIGN.finditer(text))
    matches = select(matches, signs)
    texts = coded.deal(text, (match.span.text for match in matches))
    return [
        Match(start, end, Span(span_text, span.kind))
        for (start, end, span), span_text in zip(matches, texts, strict=True)
    ]


def protect(segment: Segment, matches: Sequence[Match]) -> Segment:
    matches = with_anchors(matches, segment.text)
    return segment.edited([Edit(start, end, GAP, span) for start, end, span in matches])


def restore(segment: Segment) -> Segment:
    if not segment.spans:
        return segment
    restored = segment.edited([Edit(n, n + 1, span.text) for n, span in segment.gaps().items()])
    return restored._replace(text=coded.carry(restored.text, *(x.text for x in segment.spans)))


def spell(text: str, gaps: dict[int, Span], start: int, end: int) -> str:
    """A range of a segment's text, with its spans in their places."""
    return coded.join(*(gaps[n].text if n in gaps else text[n] for n in range(start, end)))


def merge(
    segment: Segment, connector: re.Pattern[str], may_merge: Callable[[Span], bool]
) -> Segment:
    """Makes one span of neighbours that have only a `connector` between them, and no mark."""
    barriers = {offset for mark in segment.marks for offset in (mark.start, mark.end)}
    runs: list[list[int]] = []
    gaps = segment.gaps()
    for offset in (n for n, span in gaps.items() if may_merge(span)):
        between = range(runs[-1][-1] + 1, offset + 1) if runs else None
        if (
            between
            and connector.fullmatch(segment.text, between[0], offset)
            and barriers.isdisjoint(between)
        ):
            runs[-1].append(offset)
        else:
            runs.append([offset])
    edits = []
    for first, *others in (run for run in runs if len(run) > 1):
        text = spell(segment.text, gaps, first, others[-1] + 1)
        edits.append(Edit(first, others[-1] + 1, GAP, gaps[first]._replace(text=text)))
    return segment.edited(edits)


def merge_lists(segment: Segment) -> Segment:
    """A model shuffles a long list of slots, so in a sentence with many, a list is one span."""
    if len(segment.spans) <= MANY_SPANS:
        return segment
    return merge(
        segment, LIST_CONNECTOR, lambda x: not (x.kind == "term" or is_unnumbered(x) or is_tag(x))
    )


def merge_touching(segment: Segment) -> Segment:
    """Spans with no space and no word between them are one code, which the model must not part."""
    if len(segment.spans) < 2:
        return segment
    has_tags = sum(map(is_tag, segment.spans)) > 1

    def may_merge(span: Span) -> bool:
        """The model places by itself each tag that may have to enclose words."""
        may_enclose = has_tags and is_tag(span) and coded.EMPTY not in span.text
        return not (may_enclose or span.kind == "term" or is_unnumbered(span))

    return merge(segment, _IN_A_CODE, may_merge)


def with_slots(segment: Segment) -> str:
    """The text as the model reads it."""
    slots = cycle(SLOTS)
    return re.sub(GAP, lambda _: next(slots), segment.text) if segment.spans else segment.text


def from_slots(output: Segment, source: Segment) -> Segment:
    """The inverse of `with_slots`: gives each of the source's spans exactly one gap in the output.

    A span whose slot is missing, or stands after the sentence's end, goes before the final marks.
    """
    if not source.spans and not _SLOT.search(output.text):
        return output
    late = _AFTER_THE_END.search(output.text) if not _AFTER_THE_END.search(source.text) else None
    waiting = {slot: deque(range(n, len(source.spans), len(SLOTS))) for n, slot in enumerate(SLOTS)}
    edits, order = [], []
    for slot in _SLOT.finditer(output.text, 0, late.end(1) if late else len(output.text)):
        if numbers := waiting[slot[0]]:
            order.append(numbers.popleft())
            edits.append(Edit(*slot.span(), GAP))
        else:
            edits.append(Edit(*slot.span(), ""))
    if late:
        edits.append(Edit(late.end(1), late.end(), ""))
    output = output.edited(edits)
    if missing := sorted(n for numbers in waiting.values() for n in numbers):
        end = next(re.finditer(FINAL_MARKS, output.text)).start()
        appended = Edit(end, end, f" {GAP}" * len(missing))
        output = output.edited([appended]).warned("span_appended")
    spans = _in_source_order([source.spans[n] for n in order + missing], source.spans)
    return output._replace(spans=spans)


def _in_source_order(spans: list[Span], source: tuple[Span, ...]) -> tuple[Span, ...]:
    """Unnumbered placeholders are filled by position, and tags and blocks nest. None may swap."""
    for keeps_order in (is_unnumbered, lambda span: _TEMPLATE_BLOCK.search(span.text), is_tag):
        ordered = iter([span for span in source if keeps_order(span)])
        spans = [next(ordered) if keeps_order(span) else span for span in spans]
    return tuple(spans)


def separate(output: Segment, source: Segment) -> Segment:
    """Adds a space wherever a span would run into its neighbour, unless it does in the source."""
    if not output.spans:
        return output
    usual = {(left, right) for _, left, right in _joints(source)}
    offsets = {n for n, left, right in _joints(output) if (left, right) not in usual}
    output = output.edited([Edit(n, n, " ") for n in sorted(offsets)])
    return output if _spaces_beside_spaces(source) else output.edited(_spaces_beside_spaces(output))


def _spaces_beside_spaces(segment: Segment) -> list[Edit]:
    """The edits that remove each space beside an entity such as &nbsp;."""
    entities = (n for n, x in segment.gaps().items() if html.unescape(x.text).isspace())
    beside = {n for offset in entities for n in (offset - 1, offset + 1)}
    return [Edit(n, n + 1, "") for n in sorted(beside) if segment.text[n : n + 1] == " "]


def _joints(segment: Segment) -> Iterator[tuple[int, str, str]]:
    """Each offset at which a span touches a span, a digit or a letter with case, and those two."""
    gaps, text = segment.gaps(), f"{segment.text} "
    for offset, span in gaps.items():
        before, after = text[offset - 1], text[offset + 1]
        if _is_alphanumeric(before) and span.text[0].isalnum():
            yield offset, "letter", span.text
        # A number or a word may take an ending, as in 1980er.
        is_ending = after.islower() and (span.kind != "pattern" or span.text.isdecimal())
        if after == GAP and not (_TAG.match(span.text) or _TAG.match(gaps[offset + 1].text)):
            yield offset + 1, span.text, gaps[offset + 1].text
        elif _is_alphanumeric(after) and ends_with_word(span.text) and not is_ending:
            yield offset + 1, span.text, "letter"


def _is_alphanumeric(character: str) -> bool:
    return character.isdecimal() or character.lower() != character.upper()


def is_tag(span: Span) -> bool:
    text = span.text
    return bool(_TAG.fullmatch(text)) or coded.EMPTY in text or coded.has_half_a_pair(text)


def tag_name(span: Span) -> str | None:
    """The name of a tag that opens or closes a pair. Other spans have none."""
    if coded.has_half_a_pair(span.text):
        return coded.anchors_of(span.text)[0].name or "g"
    if not (match := _TAG_NAME.match(span.text)) or span.text.endswith("/>") or not is_tag(span):
        return None
    name = match[1].lower()
    return None if name in _VOID_TAGS else name


def is_unnumbered(span: Span) -> bool:
    """Whether it is or holds a placeholder that is filled by its position."""
    return has_unnumbered(span.text) and not is_tag(span)
