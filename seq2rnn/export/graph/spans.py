"""Swaps spans for gaps, and gaps for slots, and back."""

import re
from typing import NamedTuple

import tensorflow as tf

from seq2rnn.errors import UserError
from seq2rnn.export.graph.strings import (
    Matches,
    count,
    extract,
    has,
    is_match,
    remove,
    replace,
    replace_first,
    translate,
)
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.coded import VALUE
from seq2rnn.text.patterns import AFTER_THE_END, FINAL_MARKS, NEIGHBOURS, SLOTS, TAG
from seq2rnn.text.placeholders import UNNUMBERED
from seq2rnn.text.quantities import SPACE
from seq2rnn.text.segment import GAP
from seq2rnn.text.shapes import KEPT_END, KEPT_START, Shapes
from seq2rnn.text.stages.numbers import NumberFormat
from seq2rnn.text.stages.signs import SYNTAX
from seq2rnn.text.stages.spans import LIST_CONNECTOR, MANY_SPANS

START, END = "\x15", "\x16"
"""A stage puts them around each span that it finds."""
MARKED = rf"{START}\0{END}"


class Segments(NamedTuple):
    text: tf.Tensor
    spans: tf.Tensor
    """One for each gap of the whole batch, in order. So cutting or joining texts keeps them."""

    @classmethod
    def of(cls, text: tf.Tensor) -> "Segments":
        return cls(text, tf.constant([], tf.string))

    def with_text(self, text: tf.Tensor) -> "Segments":
        return Segments(text, self.spans)

    def protect(self, marked: tf.Tensor) -> "Segments":
        """`marked` is the text with `START` and `END` around new spans, which may hold gaps."""
        gaps = Matches(marked, f"{START}[^{END}]*{END}|{GAP}")
        spans = self.with_text(remove(gaps.found, f"[{START}{END}]")).restore()
        return Segments(gaps.replaced(GAP), spans)

    def restore(self) -> tf.Tensor:
        return Matches(self.text, GAP).replaced(self.spans)


def mark_spans(text: tf.Tensor, shapes: Shapes) -> tf.Tensor:
    """Marks each span that `SpanFinder` finds."""
    if shapes.keep:
        text = replace(text, shapes.keep, rf"{KEPT_START}\0{KEPT_END}")
        text = replace(text, rf"{KEPT_START}(\pZ*){KEPT_END}", r"\1")
    # Only Python needs the bounds on repetitions. They make the pattern too large for RE2's DFA.
    stretches = Matches(text, re.sub(r"\{(\d),\d\d\}", r"{\1,}", shapes.stretch))
    found = stretches.found
    is_odd = has(replace(found, shapes.value, VALUE), shapes.odd)
    marked = tf.where(is_odd, START + found + END, replace(found, shapes.copied, MARKED))
    return remove(stretches.replaced(marked), f"[{KEPT_START}{KEPT_END}]")


def check_pattern(pattern: str) -> None:
    """Refuses a pattern of `data.keep` that a SavedModel could not apply."""
    try:
        remove("", pattern)
    except tf.errors.InvalidArgumentError:
        raise UserError(
            f"RE2, which applies `data.keep` inside a SavedModel, cannot run {excerpt(pattern)}. "
            "Write it without look-around, back-references, and possessive or atomic parts."
        ) from None


def localise(spans: tf.Tensor, numbers: NumberFormat) -> tf.Tensor:
    """Gives the numbers among the spans the target's separators."""
    if not all(numbers.separators):
        return spans
    (_, old_decimal), (group, decimal) = map(tuple, numbers.separators)
    is_grouped = is_match(spans, numbers.pattern)
    if keep := numbers.finder.shapes.keep:
        is_grouped &= ~has(spans, keep)
    digits = Matches(spans, rf"\d+(?:(?:[.,']|{SPACE})\d+)+")
    table = dict.fromkeys(f".,'{SPACE[1:-1]}", group) | {old_decimal: decimal}
    return tf.where(is_grouped, digits.replaced(translate(digits.found, table)), spans)


def merge_lists(source: Segments) -> Segments:
    has_many = count(source.text, GAP) > MANY_SPANS
    marked = replace(source.text, f"{GAP}(?:{LIST_CONNECTOR.pattern}{GAP})+", MARKED)
    return source.protect(tf.where(has_many, marked, source.text))


def with_slots(text: tf.Tensor) -> tf.Tensor:
    gaps = Matches(text, GAP)
    return gaps.replaced(tf.gather(list(SLOTS), gaps.numbers % len(SLOTS)))


def from_slots(output: tf.Tensor, source: Segments) -> Segments:
    """Gives each of the source's spans exactly one gap in the output.

    Every slot is offered once more before the final marks, after a tab. Of each slot, only as many
    as the source has become gaps, so the offer counts only if the model has left the slot out.
    """
    has_late_slots = has(source.text, AFTER_THE_END)
    output = tf.where(has_late_slots, output, replace_first(output, AFTER_THE_END, r"\1"))
    offers = replace(with_slots(remove(source.text, f"[^{GAP}]+")), ".", "\t\\0")
    output = replace_first(output, FINAL_MARKS, "") + offers + extract(output, FINAL_MARKS)
    slots = Matches(output, f"\t?[{SLOTS}]")

    is_slot = remove(slots.found, "\t")[:, None] == list(SLOTS)  # [matches, slots]
    numbers = slots.total_before(is_slot) * len(SLOTS) + list(range(len(SLOTS)))
    number = tf.reduce_sum(numbers * tf.cast(is_slot, tf.int64), 1)
    counts = count(source.text, GAP)
    is_owed = number < slots.of_text(counts)
    places = number + slots.of_text(tf.cumsum(counts, exclusive=True))
    spans = tf.gather(source.spans, tf.boolean_mask(places, is_owed))

    gaps = tf.where(has(slots.found, "\t"), f" {GAP}", GAP)
    output = slots.replaced(tf.where(is_owed, gaps, ""))
    for _ in range(2):
        output = replace(output, NEIGHBOURS, r"\1 \2")
    return Segments(output, _in_source_order(spans, source.spans))


def remove_invented(output: tf.Tensor, source: tf.Tensor, added_signs: str) -> tf.Tensor:
    """Removes each sign that a program may read, unless the source or the corpus has it too."""
    for sign in map(re.escape, sorted(SYNTAX - set(added_signs))):
        output = tf.where(has(source, sign), output, remove(output, sign))
    return output


def _in_source_order(spans: tf.Tensor, source: tf.Tensor) -> tf.Tensor:
    """Tags nest, and unnumbered placeholders are filled by position. None may swap."""
    for pattern in (UNNUMBERED.pattern, TAG):
        ordered = tf.boolean_mask(source, has(source, pattern))
        spans = tf.tensor_scatter_nd_update(spans, tf.where(has(spans, pattern)), ordered)
    return spans
