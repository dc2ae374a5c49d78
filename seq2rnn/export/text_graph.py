"""What is done to text, as graph operations: each is the twin of its namesake in `text`."""

import tensorflow as tf

from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.cleaning import BREAKS, MARGINS, UNPRINTABLE
from seq2rnn.text.coded import VALUE
from seq2rnn.text.patterns import AFTER_THE_END, FINAL_MARKS, NEIGHBOURS, SLOTS
from seq2rnn.text.scripts import UNSPACED
from seq2rnn.text.shapes import KEPT_END, KEPT_START, Shapes
from seq2rnn.text.stages.endings import LONGEST_LABEL
from seq2rnn.text.stages.folding import INVISIBLE

SPAN_START, SPAN_END, _CUT = "\x15", "\x16", "\x17"


def clean(text: tf.Tensor) -> tf.Tensor:
    return _remove(tf.strings.regex_replace(_compose(text), BREAKS, " "), MARGINS)


def clean_running_text(text: tf.Tensor) -> tf.Tensor:
    text = tf.strings.regex_replace(_compose(text), "\r\n", "\n")
    return tf.strings.regex_replace(text, UNPRINTABLE, " ")


def remove_invisible(text: tf.Tensor) -> tf.Tensor:
    """RE2 cannot tell where a joiner is needed, so joiners stay."""
    return _remove(text, INVISIBLE)


def fold(text: tf.Tensor, table: dict[str, str]) -> tf.Tensor:
    for plain in sorted(set(table.values())):
        variants = "".join(variant for variant in table if table[variant] == plain)
        text = tf.strings.regex_replace(text, f"[{variants}]", plain)
    return text


def has_letters(text: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_full_match(text, r".*\pL.*")


def mark_spans(text: tf.Tensor, shapes: Shapes) -> tf.Tensor:
    """Puts each span that `SpanFinder` finds between `SPAN_START` and `SPAN_END`."""
    if shapes.keep:
        text = tf.strings.regex_replace(text, shapes.keep, rf"{KEPT_START}\0{KEPT_END}")
        text = tf.strings.regex_replace(text, rf"{KEPT_START}(\pZ*){KEPT_END}", r"\1")
    cut = tf.strings.regex_replace(text, shapes.stretch, rf"{_CUT}\0{_CUT}")
    rows = tf.strings.split(cut, _CUT)  # Every second part of a row is a stretch.
    parts, is_stretch = rows.values, tf.ragged.range(rows.row_lengths()).values % 2 == 1
    shape = tf.strings.regex_replace(parts, shapes.value, VALUE)
    is_odd = tf.strings.regex_full_match(shape, f".*(?:{shapes.odd}).*")
    with_values = tf.strings.regex_replace(parts, shapes.copied, rf"{SPAN_START}\0{SPAN_END}")
    marked = tf.where(is_odd, SPAN_START + parts + SPAN_END, with_values)
    text = tf.strings.reduce_join(rows.with_values(tf.where(is_stretch, marked, parts)), 1)
    return _remove(text, f"[{KEPT_START}{KEPT_END}]")


def check_pattern(pattern: str) -> None:
    """Refuses a pattern of `data.keep` that a SavedModel could not apply."""
    try:
        tf.strings.regex_replace("", pattern, "")
    except tf.errors.InvalidArgumentError:
        raise UserError(
            f"RE2, which applies `data.keep` inside a SavedModel, cannot run {excerpt(pattern)}. "
            "Write it without look-around, back-references, and possessive or atomic parts."
        ) from None


def protect(text: tf.Tensor, shapes: Shapes | None) -> tuple[tf.Tensor, list[tf.Tensor]]:
    """The texts with slots, and each slot's spans. A slot that a text lacks has a blank."""
    if not shapes:
        return text, []
    text, spans, span = mark_spans(text, shapes), [], f"{SPAN_START}(.*?){SPAN_END}"
    for slot in SLOTS:
        spans.append(_replace_first(text, f"^(?:.*?{span})?.*", r"\1"))
        text = _replace_first(text, span, slot)
    return _remove(text, f"[{SPAN_START}{SPAN_END}]"), spans


def restore(text: tf.Tensor, source: tf.Tensor, spans: list[tf.Tensor]) -> tf.Tensor:
    """`source` and `spans` are what `protect` gave."""
    ends_with_slot = tf.strings.regex_full_match(source, f".*{AFTER_THE_END}")
    text = tf.where(ends_with_slot, text, _replace_first(text, AFTER_THE_END, r"\1"))
    for _ in range(2):
        text = tf.strings.regex_replace(text, NEIGHBOURS, r"\1 \2")
    for slot, span in zip(SLOTS, spans, strict=False):
        lost = (span != "") & tf.strings.regex_full_match(text, f"[^{slot}]*")
        text = tf.where(lost, _replace_first(text, FINAL_MARKS, rf" {slot}\0"), text)
        filled = _remove(text, f"{slot}.*") + span + _replace_first(text, f"^[^{slot}]*.?", "")
        text = tf.where(span != "", filled, text)
    return text


def end_like_source(text: tf.Tensor, source: tf.Tensor) -> tf.Tensor:
    """RE2 has no class for the marks that end a sentence, so this lists those that do not."""
    letters, signs = rf"\pL\pM\pN_{SLOTS}", r"""[\pS\p{Pd}\p{Pe}\p{Pf}\p{Pi}"'*% ]*"""
    words = f"[^{letters}]*(?:[{letters}]+[^{letters}]+){{0,{LONGEST_LABEL - 1}}}[{letters}]+"
    source = tf.strings.regex_replace(source, rf"([{UNSPACED}]\pM*)", r" \1")
    for ending, mark in ((signs, ""), (":", ":"), (r"\.\.\.", "..."), ("…", "…")):
        ended = _replace_first(text, rf"([{letters}]{signs})\.$", rf"\1{mark}")
        text = tf.where(tf.strings.regex_full_match(source, words + ending), ended, text)
    return text


def _compose(text: tf.Tensor) -> tf.Tensor:
    import tensorflow_text  # Only an export that takes text needs it.

    return tensorflow_text.normalize_utf8(text, "NFC")


def _remove(text: tf.Tensor, pattern: str) -> tf.Tensor:
    return tf.strings.regex_replace(text, pattern, "")


def _replace_first(text: tf.Tensor, pattern: str, rewrite: str) -> tf.Tensor:
    return tf.strings.regex_replace(text, pattern, rewrite, replace_global=False)
