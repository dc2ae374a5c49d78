"""The values that text travels in."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

GAP = "\x01"
"""Stands in a segment's text where a span was taken out. Cleaned text has no control characters."""


class Pair(NamedTuple):
    """An example of any task. The target may be a label, tags, or for running text nothing."""

    source: str
    target: str

    def swapped(self) -> "Pair":
        return Pair(self.target, self.source)


class NumberedPair(Pair):
    """A pair that knows where in its file it starts. It equals the plain pair."""

    line: int
    file: str | None
    """It is set if the part has several files."""

    @classmethod
    def at(cls, line: int, source: str, target: str, file: str | None = None) -> "NumberedPair":
        pair = cls(source, target)
        pair.line, pair.file = line, file
        return pair


class Span(NamedTuple):
    """Text that goes into the translation as it stands, at a place that the model chooses."""

    text: str
    kind: Literal["pattern", "word", "term"] = "pattern"
    """A word is a name or is in an unknown script, and a term is the glossary's translation."""


class Mark(NamedTuple):
    """Markup that the model never sees, and the range of a segment's text that it belongs to.

    A pair of tags has an `opening` and a `closing`. An emoji has an `opening` and an empty range.
    """

    start: int
    end: int
    opening: str = ""
    closing: str = ""
    written_at: tuple[int, int] = (0, 0)
    """Where its opening and its closing stood in the source. This tells how marks nest."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    span: Span | None = None
    """What the new text stands for, if that is a `GAP`."""


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits that do not overlap. Those at one offset keep their order."""
    parts, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        parts += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join(parts) + text[position:]


class Segment(NamedTuple):
    """A sentence on its way through the stages.

    On the way in, each stage changes `text` and notes what it took out. The model's output then
    takes the place of `text`, and on the way out each stage's inverse puts its part back.
    """

    text: str
    original: str = ""
    """The sentence before the first stage."""
    spans: tuple[Span, ...] = ()
    """One for each `GAP` in the text, in order."""
    marks: tuple[Mark, ...] = ()
    capitals: tuple[Mark, ...] = ()
    """The ranges that were written in capitals."""
    terms: tuple[Mark, ...] = ()
    """The ranges whose translation is to be replaced by a glossary's, which is their `opening`."""
    enclosures: tuple[Mark, ...] = ()
    """The ranges in round brackets or quotes. They become marks if the model loses those signs."""
    mnemonic: str = ""
    """A menu item's access key with its sign, such as `&x`."""
    ids: Sequence[int] = ()
    """The text's pieces, without the end of sentence. A segment with none needs no translation."""
    warnings: tuple[str, ...] = ()
    is_part: bool = False
    """Whether it was cut out of a sentence, and so does not start and end as a sentence does."""

    def edited(self, edits: Sequence[Edit]) -> "Segment":
        """Applies edits that are in order and do not overlap. Spans and marks follow the text."""
        if not edits:
            return self
        spans, position, passed = [], 0, 0
        shifts = [0]  # How far the text has moved after each edit.
        for start, end, text, span in edits:
            kept = self.text.count(GAP, position, start)
            spans += [*self.spans[passed : passed + kept], *filter(None, [span])]
            passed += kept + self.text.count(GAP, start, end)
            shifts.append(shifts[-1] + len(text) - (end - start))
            position = end

        def moved(offset: int) -> int:
            """An offset inside an edit goes to the end of its new text."""
            before = bisect_right(edits, offset - 1, key=lambda edit: edit.start)
            return max(offset, edits[before - 1].end) + shifts[before] if before else offset

        def all_moved(marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
            return tuple(x._replace(start=moved(x.start), end=moved(x.end)) for x in marks)

        return self._replace(
            text=edited(self.text, edits),
            spans=(*spans, *self.spans[passed:]),
            marks=all_moved(self.marks),
            capitals=all_moved(self.capitals),
            terms=all_moved(self.terms),
            enclosures=all_moved(self.enclosures),
        )

    def gaps(self) -> dict[int, Span]:
        """Each span by its offset in the text."""
        offsets = (n for n, character in enumerate(self.text) if character == GAP)
        return dict(zip(offsets, self.spans, strict=True)) if self.spans else {}

    def as_written(self, start: int, end: int) -> str:
        """A word of the text as the original has it. An ending such as 't comes with its word."""
        word = self.text[start:end]
        pattern = rf"\w+['’]{re.escape(word[1:])}" if word[0] in "'’" else re.escape(word)
        found = re.search(rf"(?i)\b{pattern}\b", self.original)
        return found[0] if found else word

    def warned(self, warning: str) -> "Segment":
        return self._replace(warnings=(*self.warnings, warning))
