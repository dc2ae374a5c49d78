"""What is done to text, as graph operations: the twins of their namesakes in `data`."""

import tensorflow as tf

from seq2rnn.text.cleaning import BREAKS, MARGINS, UNPRINTABLE
from seq2rnn.text.spans import FINAL_MARKS, NEIGHBOURS, SLOTS


def clean(text: tf.Tensor) -> tf.Tensor:
    return _remove(tf.strings.regex_replace(_compose(text), BREAKS, " "), MARGINS)


def tidy(text: tf.Tensor) -> tf.Tensor:
    text = tf.strings.regex_replace(_compose(text), "\r\n", "\n")
    return tf.strings.regex_replace(text, UNPRINTABLE, " ")


def hide(text: tf.Tensor, pattern: str) -> tuple[tf.Tensor, list[tf.Tensor]]:
    """The texts with slots, and each slot's literals. A slot that a text lacks has a blank."""
    literals = []
    for slot in SLOTS if pattern else "":
        literals.append(_replace_first(text, f"^(?:.*?({pattern}))?.*", r"\1"))
        text = _replace_first(text, pattern, slot)
    return text, literals


def restore(text: tf.Tensor, literals: list[tf.Tensor]) -> tf.Tensor:
    for _ in range(2):
        text = tf.strings.regex_replace(text, NEIGHBOURS, r"\1 \2")
    for slot, literal in zip(SLOTS, literals, strict=False):
        lost = (literal != "") & tf.strings.regex_full_match(text, f"[^{slot}]*")
        text = tf.where(lost, _replace_first(text, FINAL_MARKS, rf" {slot}\0"), text)
        filled = _remove(text, f"{slot}.*") + literal + _replace_first(text, f"^[^{slot}]*.?", "")
        text = tf.where(literal != "", filled, text)
    return text


def _compose(text: tf.Tensor) -> tf.Tensor:
    import tensorflow_text  # Only an export that takes text needs it.

    return tensorflow_text.normalize_utf8(text, "NFC")


def _remove(text: tf.Tensor, pattern: str) -> tf.Tensor:
    return tf.strings.regex_replace(text, pattern, "")


def _replace_first(text: tf.Tensor, pattern: str, rewrite: str) -> tf.Tensor:
    return tf.strings.regex_replace(text, pattern, rewrite, replace_global=False)
