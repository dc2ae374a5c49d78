"""What a word is. In a script without spaces, each letter counts as one."""

import regex

from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import UNSPACED

LETTER = rf"[^\W\d_{UNSPACED}]"
LETTER_OR_DIGIT = rf"[^\W_{UNSPACED}]"
"""These two match only in the scripts that put spaces between words."""
CHARACTER = r"(?=\S)\X"
"""Anything but a space, with its accents: a letter of any script, a punctuation mark or a sign."""

WORD = lazy(regex.compile, rf"[{UNSPACED}]\p{{M}}*+|{LETTER}++")
"""A run of letters. Stored models know the words that this finds, so it must not change."""

TOKEN = lazy(regex.compile, rf"{LETTER_OR_DIGIT}++(?:['’_]{LETTER_OR_DIGIT}++)*+|{CHARACTER}")
"""What a tag or a highlight must not cut: a word with all that is joined to it, or one character.

So "MP3" and "don't" are one token each, and so is a comma.
"""

_WORD_END = lazy(regex.compile, r"(?r)[\p{L}\p{N}][\p{M}\p{Join_Control}]*")


def ends_with_word(text: str, end: int | None = None) -> bool:
    """Whether a letter or a digit comes last, with any accents or vowel signs that it has."""
    return bool(_WORD_END.match(text, 0, end))


def words_to_tag(cleaned: str) -> list[str]:
    """A tagger's corpus has cut its own words, one for each tag, and has put spaces between."""
    return cleaned.split(" ") if cleaned else []
