"""Gives a stored model a vocabulary that extends its own."""

import numpy as np

from seq2rnn.storage.arrays import PIECE_WEIGHTS, Arrays
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.extension import spell_new_pieces
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.text.word_table import WordTable


def extend_spec(spec: ModelSpec, tokenizers: Tokenizers) -> ModelSpec:
    """Old pieces keep their ids, so only the word tables change."""
    profiles = []
    for profile in spec.metadata.profiles:
        stored = profile.word_table
        if stored:
            stored = WordTable.from_stored(stored, spec.tokenizers).extended(tokenizers).as_stored()
        profiles.append(profile.model_copy(update={"word_table": stored}))
    return ModelSpec(spec.metadata, tokenizers).with_profiles(profiles)


def extend_weights(weights: Arrays, old: Tokenizers, new: Tokenizers) -> Arrays:
    """A new piece's row is the mean of the rows of the old pieces that spell it."""
    spellings = dict(zip(Tokenizers._fields, map(spell_new_pieces, new, old), strict=True))
    extended = dict(weights)
    for name in weights.keys() & PIECE_WEIGHTS.keys():
        rows = [weights[name][ids].mean(0, keepdims=True) for ids in spellings[PIECE_WEIGHTS[name]]]
        extended[name] = np.concatenate([weights[name], *rows])
    return extended
