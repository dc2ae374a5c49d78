"""Finds which word of a sentence each word of its translation came from, by attention."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import TypedDict

import numpy as np
import regex

from seq2rnn.inference.pieces import clusters, spell
from seq2rnn.inference.results import Translation
from seq2rnn.text.scripts import caseless
from seq2rnn.text.words import TOKEN

LONGEST_TO_LINK = 1500
"""In characters. The time to match pieces to a text grows with the square of its length."""
_MIN_SHARE = 0.3
"""Of a word's attention, for a link beside its strongest. A compound comes from several words."""
_WORD = regex.compile(rf"(?=[^\W_])({TOKEN.pattern})")
"""The tokens that are words. Punctuation is not linked."""


class LinkedWords(TypedDict):
    """Each side is cut so that the odd positions hold its words, and the even ones the rest."""

    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]
    """Positions in `source` and in `target`."""
    missing: list[int]
    """The positions in `source` of the words that the translation seems to lack."""


def split_words(text: str) -> list[str]:
    return _WORD.split(text)


def link_words(sentence: str, translation: Translation) -> LinkedWords:
    source, target = split_words(sentence), split_words(translation.text)
    linked = LinkedWords(
        source=source, target=target, links=[], missing=_positions(source, translation.missing)
    )
    is_too_long = max(len(sentence), len(translation.text)) > LONGEST_TO_LINK
    if (
        is_too_long
        or (attention := translation.attention) is None
        or not (source[1:] and target[1:])
    ):
        return linked
    rows, columns = (
        _pieces_of_words(target, translation.pieces),
        _pieces_of_words(source, translation.source_pieces),
    )
    weights = rows @ attention @ columns.T  # [target words, source words]
    weights /= np.maximum(weights.sum(1, keepdims=True), 1e-9)
    # A name or a number is copied, wherever attention looked.
    for row, word in zip(weights, target[1::2], strict=True):
        if word in translation.spans and word in source[1::2]:
            row[:] = (row + 1e-9) * [other == word for other in source[1::2]]
    enough = np.minimum(weights.max(1, keepdims=True), _MIN_SHARE)
    for written, read in np.argwhere((weights >= enough) & (weights > 0)).tolist():
        linked["links"].append((2 * read + 1, 2 * written + 1))
    return linked


def _positions(cut: Sequence[str], words: Sequence[str]) -> list[int]:
    """In a script without spaces, one of the `words` may be several of the cut's."""
    wanted = {part for word in words for part in _WORD.findall(word)}
    return [n for n in range(1, len(cut), 2) if cut[n] in wanted]


def _pieces_of_words(cut: Sequence[str], pieces: Sequence[str]) -> np.ndarray:
    """[words, pieces], with 1 where the piece spells part of the word.

    The pieces differ from the text in case, markup and typography, so the two are matched loosely.
    The last piece is the end of the sentence.
    """
    written = [(x, n) for n, text in enumerate(cut) for x in caseless(text)]
    groups = clusters(pieces[:-1])
    spelled = [(x, group) for group in groups for x in caseless(spell(pieces[group]))]
    matcher = SequenceMatcher(None, [x for x, _ in written], [x for x, _ in spelled], False)
    member = np.zeros((len(cut), len(pieces)), np.float32)
    for in_text, in_pieces, size in matcher.get_matching_blocks():
        for offset in range(size):
            member[written[in_text + offset][1], spelled[in_pieces + offset][1]] = 1
    return member[1::2]
