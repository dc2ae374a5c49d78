"""Finds the spans of a text, with the patterns that `shapes` makes for a model."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property

import regex

from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text import shapes
from seq2rnn.text.coded import VALUE
from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import Kind
from seq2rnn.text.profile import Copying
from seq2rnn.text.segment import Segment, Span
from seq2rnn.text.shapes import KEPT_END, KEPT_START
from seq2rnn.text.stages import spans
from seq2rnn.text.stages.spans import Match

Range = tuple[int, int]

MAX_SECONDS_PER_MATCH = 5

_KEPT_SIGN = lazy(re.compile, f"[{KEPT_START}{KEPT_END}]")
_CLASS_OR_ESCAPE = lazy(re.compile, r"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\.")


class SpanFinder:
    def __init__(self, kinds: Collection[Kind], copying: Copying | None = None) -> None:
        self.kinds, self.copying = kinds, copying or Copying()
        self._words = frozenset(self.copying.words)

    @cached_property
    def shapes(self) -> shapes.Shapes:
        return shapes.shapes_of(self.kinds, self.copying)

    @cached_property
    def _compiled(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern, re.ASCII) for pattern in self.shapes[1:]]

    @cached_property
    def _keep(self) -> regex.Pattern[str]:
        """In RE2, `\\w`, `\\d`, `\\s` and `\\b` know only ASCII."""

        def in_ascii(found: re.Match[str]) -> str:
            return f"(?a:{found[0]})" if re.search(r"(?i)\\[wdsb]", found[0]) else found[0]

        return regex.compile(_CLASS_OR_ESCAPE.sub(in_ascii, self.shapes.keep))

    def find(self, text: str) -> list[Match]:
        ranges = []
        if self.kinds:
            ranges = list(self._with_kept(text) if self.copying.keep else self._ranges(text))
        return spans.with_anchors([Match(a, b, Span(text[a:b])) for a, b in ranges], text)

    def protect(self, text: str) -> Segment:
        return spans.protect(Segment(text), self.find(text))

    def keeps(self, text: str) -> bool:
        """Whether a pattern of `data.keep` has a match in the text."""
        return bool(self.copying.keep and find_kept(self._keep, text))

    def _ranges(self, text: str) -> Iterator[Range]:
        if not (shapes.SIGN.search(text) or any(word in text for word in self._words)):
            return
        stretches, value, odd, copied = self._compiled
        for match in stretches.finditer(text):
            stretch, start = match[0], match.start()
            if stretch.isalpha() and stretch.islower():
                continue
            if odd.search(value.sub(VALUE, stretch)):
                yield match.span()
            else:
                yield from ((start + x.start(), start + x.end()) for x in copied.finditer(stretch))

    def _with_kept(self, text: str) -> Iterator[Range]:
        """Finds the spans with the matches of `keep` marked, and gives their unmarked offsets."""
        parts, position = [], 0
        for start, end, _ in find_kept(self._keep, text):
            parts += [text[position:start], KEPT_START, text[start:end], KEPT_END]
            position = end
        marked = "".join(parts) + text[position:]
        signs = [sign.start() for sign in _KEPT_SIGN.finditer(marked)]
        for start, end in self._ranges(marked):
            yield start - bisect_left(signs, start), end - bisect_left(signs, end)


def find_kept(pattern: regex.Pattern[str], text: str) -> list[Match]:
    """The matches of a user's pattern, which is stopped if it is too slow."""
    try:
        matches = list(pattern.finditer(text, timeout=MAX_SECONDS_PER_MATCH))
    except TimeoutError:
        raise UserError(
            f"The pattern {excerpt(pattern.pattern)} took over {MAX_SECONDS_PER_MATCH} "
            f"seconds on {excerpt(text)}. Write it without repetitions inside repetitions."
        ) from None
    return [Match(x.start(), x.end(), Span(x[0])) for x in matches if x[0].strip()]
