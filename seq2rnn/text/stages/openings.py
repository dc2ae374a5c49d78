"""Gives a word that opens a sentence or a quotation the pieces that it has anywhere else.

To a tokenizer, `rarely`, `Rarely` and `"rarely` are three words. A model may know the first well,
and yet copy or garble the others. `casing.capitalise` gives the translation its capital back.
"""

import regex

from seq2rnn.text.lazy import lazy
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Edit, Pair, Segment
from seq2rnn.text.stages import casing
from seq2rnn.text.tokenizer import Tokenizer

OPENING_SIGN = r'["“„«»(\[¿¡]'
_BEFORE_A_WORD = lazy(regex.compile, rf"(?<![\p{{L}}\p{{M}}\p{{N}}]){OPENING_SIGN}(?=\p{{L}})")
_FIRST_WORD = lazy(regex.compile, r"[¿¡]?\K\p{Lu}[\p{Ll}\p{M}]*+(?!\p{L})")


def set_apart(segment: Segment) -> Segment:
    """Puts a space after each sign that opens a word."""
    signs = _BEFORE_A_WORD.finditer(segment.text)
    return segment.edited([Edit(sign.start(), sign.end(), f"{sign[0]} ") for sign in signs])


def lower_first_word(segment: Segment, lexicon: Lexicon) -> Segment:
    """A word keeps its capital if it often opens a sentence, or has the capital inside one too.

    So most sentences stay as they are, which suits an export of ids, since that has no stages.
    """
    word = _FIRST_WORD.match(segment.text)
    if not word or word[0] in lexicon.openers or lexicon.knows_form(word[0]):
        return segment
    usual = lexicon.usual_form(word[0])
    return segment.edited([Edit(word.start(), word.end(), usual)]) if usual.islower() else segment


def lower_target(pair: Pair, profile: TextProfile, tokenizer: Tokenizer) -> str:
    """A training target loses its capital too, unless that costs pieces or it would not return."""
    word = _FIRST_WORD.match(pair.target)
    if not word or len(tokenizer.encode(word[0].lower())) > len(tokenizer.encode(word[0])):
        return pair.target
    lowered = pair.target.replace(word[0], word[0].lower(), 1)
    output = Segment(lowered, ids=tokenizer.encode(lowered))
    restored = casing.capitalise(
        output, pair.source, profile.target_language, profile.keeps_capital
    )
    return lowered if restored.text == pair.target else pair.target
