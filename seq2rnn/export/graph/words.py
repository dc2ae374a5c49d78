"""The words of a batch of texts, and what the model knows of them."""

from functools import cached_property
from typing import Any

import tensorflow as tf

from seq2rnn.export.graph import strings
from seq2rnn.export.graph.strings import Matches, has, is_match, look_up, replace
from seq2rnn.text.known_words import HASHED_BYTES, HASHES, PRIME
from seq2rnn.text.lexicon import CAPITAL_COST, Lexicon
from seq2rnn.text.scripts import UNSPACED
from seq2rnn.text.segment import GAP
from seq2rnn.text.stages.starts import TITLE

LETTER = rf"(?:[^\PL{UNSPACED}]|\pM)"
WORD = rf"[{UNSPACED}]\pM*|{LETTER}+"
CAPITAL = r"[\p{Lu}\p{Lt}]"
CAPITALISED = rf"{CAPITAL}[\p{{Ll}}\pM]*"


def hash_of(words: tf.Tensor) -> tf.Tensor:
    digits = tf.io.decode_raw(strings.caseless(words), tf.uint8, fixed_length=HASHED_BYTES)
    powers = [pow(256, place, PRIME) for place in range(HASHED_BYTES)]
    number = tf.reduce_sum(tf.cast(digits, tf.int64) * powers, -1) % PRIME
    return number * number % PRIME % HASHES


def case_of(words: tf.Tensor) -> tf.Tensor:
    signs = replace(replace(words, r"[^\p{Lu}\p{Lt}]", "a"), "[^a]", "A")
    return replace(signs, "(a)+$|(A)+$", r"\1\2")


class GraphLexicon:
    """A lexicon, with its tokenizer as graph operations."""

    def __init__(self, lexicon: Lexicon, tokenizer: Any) -> None:
        self.lexicon, self.recorded, self.tokenizer = lexicon, lexicon.recorded, tokenizer

    def cases(self, words: tf.Tensor) -> tf.Tensor:
        """[words, cases]: those that each is known in, the usual one first, and then blanks."""
        groups = self.recorded.words.root
        hashes = [hashed for group in groups.values() for hashed in group]
        numbers = [number for number, group in enumerate(groups.values()) for _ in group]
        cases = [*map(str.split, groups), [""]]
        width = max(map(len, cases))
        table = [row + [""] * (width - len(row)) for row in cases]
        return tf.gather(table, look_up(hashes, numbers, hash_of(words), len(groups)))

    def count_pieces(self, text: tf.Tensor) -> tf.Tensor:
        return self.tokenizer.tokenize(text).row_lengths()

    def usual_form(self, words: tf.Tensor, usual_case: tf.Tensor) -> tf.Tensor:
        """A word whose usual case is mixed, as iPhone's is, stays as it is."""
        dotted = replace(words, "İ", "i")
        spellings = [dotted, replace(dotted, "SS", "ß"), replace(dotted, "I", "ı")]
        lower = strings.lower(tf.stack(spellings, 1))
        forms = tf.concat([lower, strings.capitalise(lower), strings.upper(lower)], 1)  # [words, 9]
        cases = tf.repeat(["a", "Aa", "A"], len(spellings))
        is_allowed = (usual_case[:, None] == cases) | (usual_case[:, None] == "")
        costs = self._cost(tf.where(is_allowed, forms, "")) + tf.where(
            cases == "a", 0.0, CAPITAL_COST
        )
        best = tf.gather(forms, tf.argmin(tf.where(is_allowed, costs, 1e9), 1), batch_dims=1)
        return tf.where(tf.reduce_any(is_allowed, 1), best, words)

    def _cost(self, forms: tf.Tensor) -> tf.Tensor:
        costs = list(map(self.lexicon.piece_cost, range(self.lexicon.tokenizer.size)))
        pieces = self.tokenizer.tokenize(tf.reshape(forms, [-1]))
        return tf.reshape(tf.reduce_sum(tf.gather(costs, pieces), 1), tf.shape(forms))


class Words(Matches):
    def __init__(self, texts: tf.Tensor, lexicon: GraphLexicon, pattern: str = WORD) -> None:
        super().__init__(texts, pattern)
        cases = lexicon.cases(self.found)
        self.usual_case = cases[:, 0]
        self.is_known = self.usual_case != ""
        self.is_known_form = tf.reduce_any(cases == case_of(self.found)[:, None], 1)
        self.is_lower_case_word = (self.usual_case == "a") & tf.reduce_all(cases[:, 1:] == "", 1)
        self.has_capital = has(self.found, CAPITAL)
        self.length = tf.strings.length(self.found, unit="UTF8_CHAR")
        self.context = self.previous(self.found, "") + self.before
        """The word before each, and what stands between the two."""

    @cached_property
    def follows_title(self) -> tf.Tensor:
        return is_match(self.context, f"{TITLE} ")

    @cached_property
    def starts_sentence(self) -> tf.Tensor:
        after_an_end = rf"""(?:^|[.!?:] )[^\pL\pM\pN_{GAP}]{{0,9}}$|(?:^| )["'“„«(]$"""
        return has(self.context, after_an_end) & ~self.follows_title
