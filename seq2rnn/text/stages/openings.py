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


def respell_source(segment: Segment, lexicon: Lexicon) -> Segment:
    """A space follows each sign that opens a word, and the first word loses its capital.

    It keeps a capital that it also has inside sentences, as May does.
    """
    edits = [Edit(*sign.span(), f"{sign[0]} ") for sign in _BEFORE_A_WORD.finditer(segment.text)]
    word = _FIRST_WORD.match(segment.text)
    if (
        word
        and not lexicon.knows_form(word[0])
        and (usual := lexicon.usual_form(word[0])).islower()
    ):
        edits.append(Edit(*word.span(), usual))
    return segment.edited(sorted(edits, key=lambda edit: edit.start))


def respell_target(pair: Pair, profile: TextProfile, tokenizer: Tokenizer) -> str:
    """A training target loses its capital, unless that costs pieces or it would not come back."""
    word = _FIRST_WORD.match(pair.target)
    if not word or len(tokenizer.encode(word[0].lower())) > len(tokenizer.encode(word[0])):
        return pair.target
    lowered = pair.target.replace(word[0], word[0].lower(), 1)
    output = Segment(lowered, ids=tokenizer.encode(lowered))
    restored = casing.capitalise(
        output, pair.source, profile.target_language, profile.keeps_capital
    )
    return lowered if restored.text == pair.target else pair.target
