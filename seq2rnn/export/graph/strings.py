"""Cleaning, and what the stages need of Python's `str` and `re`."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from itertools import chain, groupby

import numpy as np
import regex
import tensorflow as tf
from numpy.typing import ArrayLike

from seq2rnn.text.cleaning import BREAKS, MARGINS, NOT_LAYOUT, UNPRINTABLE

CUT = "\x17"
"""It marks a place to cut a text at. Cleaned text has no such character."""
_ASSIGNED_CODES = (range(0x20, 0xD800), range(0xE000, 0x32400))

replace = tf.strings.regex_replace
is_match = tf.strings.regex_full_match


class Matches:
    """A pattern's matches in a batch of texts. Tensors are [matches], unless they say otherwise."""

    def __init__(self, texts: tf.Tensor, pattern: str) -> None:
        self._parts = tf.strings.split(replace(texts, pattern, rf"{CUT}\0{CUT}"), CUT)
        self._counts = self._parts.row_lengths() // 2
        self._indices, ends = tf.range(tf.reduce_sum(self._counts)), tf.cumsum(self._counts)
        self._rows = tf.searchsorted(ends, self._indices, "right", tf.int64)
        self._firsts = self.of_text(ends - self._counts)
        # A text's parts alternate between what is no match and what is one.
        self._places = 2 * self._indices + self._rows + 1
        self.found = tf.gather(self._parts.values, self._places)

    @cached_property
    def before(self) -> tf.Tensor:
        """What stands between each match and the last one."""
        return tf.gather(self._parts.values, self._places - 1)

    @cached_property
    def numbers(self) -> tf.Tensor:
        """The number of each match in its text."""
        return self._indices - self._firsts

    def of_text(self, values: tf.Tensor) -> tf.Tensor:
        """Gives each match its text's value, out of `values` [texts]."""
        return tf.gather(values, self._rows)

    def previous(self, values: tf.Tensor, default: object) -> tf.Tensor:
        """Gives each match the value of the one before it in its text."""
        return tf.where(self.numbers == 0, default, tf.roll(values, 1, 0))

    def following(self, values: tf.Tensor, default: object) -> tf.Tensor:
        is_last = self.numbers == self.of_text(self._counts) - 1
        return tf.where(is_last, default, tf.roll(values, -1, 0))

    def total(self, values: tf.Tensor) -> tf.Tensor:
        """[texts]: the sum of each text's values."""
        values = tf.cast(values, tf.int64)
        return tf.math.unsorted_segment_sum(values, self._rows, tf.size(self._counts))

    def total_before(self, values: tf.Tensor) -> tf.Tensor:
        """For each match, the sum of the values of the earlier ones in its text."""
        sums = tf.cumsum(tf.cast(values, tf.int64), exclusive=True)
        return sums - tf.gather(sums, self._firsts)

    def by_text(self, values: tf.RaggedTensor) -> tf.RaggedTensor:
        """[texts, values]: the rows of `values` [matches, values], joined for each text."""
        lengths = self.total(values.row_lengths())
        return tf.RaggedTensor.from_row_lengths(values.values, lengths, validate=False)

    def replaced(self, new: tf.Tensor | str) -> tf.Tensor:
        """[texts]: with these strings in place of the matches."""
        new = tf.broadcast_to(new, tf.shape(self.found))
        parts = tf.tensor_scatter_nd_update(self._parts.values, self._places[:, None], new)
        return join(self._parts, parts)


def join(rows: tf.RaggedTensor, parts: tf.Tensor, separator: str = "") -> tf.Tensor:
    """Joins `parts`, which take the place of the rows' values."""
    return tf.strings.unsorted_segment_join(parts, rows.value_rowids(), rows.nrows(), separator)


def look_up(keys: ArrayLike, values: ArrayLike, wanted: tf.Tensor, default: object) -> tf.Tensor:
    """The value of each wanted key. Unlike a hash table, this needs no initializing."""
    order = np.argsort(keys)
    known = tf.constant([*np.take(keys, order), np.iinfo(np.int64).max], tf.int64)
    places = tf.reshape(tf.searchsorted(known, tf.reshape(wanted, [-1])), tf.shape(wanted))
    places = tf.where(tf.gather(known, places) == wanted, places, len(order))
    return tf.gather(tf.constant([*np.take(values, order).tolist(), default]), places)


def characters(has_property: Callable[[str], object]) -> list[str]:
    """The characters of Unicode that have a property, without the controls."""
    return list(filter(has_property, map(chr, chain(*_ASSIGNED_CODES))))


def as_class(members: Iterable[str]) -> str:
    """For a character class: these characters, as ranges."""
    runs = groupby(enumerate(sorted(map(ord, members))), lambda pair: pair[1] - pair[0])
    ranges = ([code for _, code in run] for _, run in runs)
    return "".join(rf"\x{{{codes[0]:x}}}-\x{{{codes[-1]:x}}}" for codes in ranges)


def class_of(pattern: str) -> str:
    """Spells out a character class whose properties RE2 lacks."""
    return as_class(characters(regex.compile(pattern).match))


def translate(text: tf.Tensor, table: Mapping[str, str]) -> tf.Tensor:
    if not table:
        return text
    matches = Matches(text, f"[{as_class(table)}]")
    codes = tf.cast(tf.strings.unicode_decode(matches.found, "UTF-8").values, tf.int64)
    return matches.replaced(look_up(list(map(ord, table)), list(table.values()), codes, ""))


def count(text: tf.Tensor, character: str) -> tf.Tensor:
    return tf.cast(tf.strings.length(remove(text, f"[^{character}]+"), unit="UTF8_CHAR"), tf.int64)


def has(text: tf.Tensor, pattern: str) -> tf.Tensor:
    return is_match(text, f"(?s:.*)(?:{pattern})(?s:.*)")


def is_among(text: tf.Tensor, words: Collection[str]) -> tf.Tensor:
    return is_match(text, "|".join(rf"\Q{word}\E" for word in sorted(words))) & (text != "")


def remove(text: tf.Tensor, pattern: str) -> tf.Tensor:
    return replace(text, pattern, "")


def replace_first(text: tf.Tensor, pattern: str, rewrite: str) -> tf.Tensor:
    return replace(text, pattern, rewrite, replace_global=False)


def extract(text: tf.Tensor, pattern: str) -> tf.Tensor:
    """The first match, or a blank."""
    return replace_first(text, f"^(?:.*?({pattern}))?.*", r"\1")


def lower(text: tf.Tensor) -> tf.Tensor:
    return tf.strings.lower(text, "utf-8")


def upper(text: tf.Tensor) -> tf.Tensor:
    return tf.strings.upper(text, "utf-8")


def capitalise(text: tf.Tensor) -> tf.Tensor:
    return with_initial(text, upper(initial(text)))


def initial(text: tf.Tensor) -> tf.Tensor:
    return extract(text, "^.")


def with_initial(text: tf.Tensor, new: tf.Tensor) -> tf.Tensor:
    return new + replace_first(text, "^.", "")


def caseless(text: tf.Tensor) -> tf.Tensor:
    import tensorflow_text  # Only an export that takes text needs it.

    return replace(tensorflow_text.case_fold_utf8(text), "ı|i\u0307", "i")


def clean(text: tf.Tensor) -> tf.Tensor:
    return remove(replace(_compose(text), BREAKS, " "), MARGINS)


def clean_running_text(text: tf.Tensor) -> tf.Tensor:
    return replace(replace(_compose(text), "\r\n", "\n"), UNPRINTABLE, " ")


def clean_line(text: tf.Tensor) -> tf.Tensor:
    text = remove(_compose(text), f"^[{NOT_LAYOUT}]+|[{NOT_LAYOUT}]+$")
    return replace(text, f"{UNPRINTABLE}|\n", " ")


def _compose(text: tf.Tensor) -> tf.Tensor:
    """Bytes that are not UTF-8 become spaces, since no pattern would match them."""
    import tensorflow_text

    text = tf.strings.unicode_transcode(text, "UTF-8", "UTF-8", replacement_char=ord(" "))
    return tensorflow_text.normalize_utf8(text, "NFC")
