"""The words and characters that a model knows from its sources, and how they were written."""

import math
from functools import lru_cache

from seq2rnn.text.known_words import case_of, in_case
from seq2rnn.text.languages import base_language
from seq2rnn.text.profile import NameKind, SourceText
from seq2rnn.text.scripts import script_of
from seq2rnn.text.tokenizer import Tokenizer

_CAPITALISE_NOUNS = ("de", "lb", "gsw", "bar", "nds")
CAPITAL_COST = 4
"""The tokenizer also saw the starts of sentences, so it overrates a word's form with a capital."""


class Lexicon:
    def __init__(self, recorded: SourceText, tokenizer: Tokenizer) -> None:
        self.recorded, self.tokenizer = recorded, tokenizer
        self.characters, self.scripts = set(recorded.characters), set(recorded.scripts)
        self.name_kinds = recorded.name_kinds
        self.openers, self.non_final = set(recorded.openers), set(recorded.non_final)
        self._cases = recorded.words.cases
        self._pieces = lru_cache(maxsize=1 << 14)(tokenizer.encode)

    def common_words(self) -> list[str]:
        """The known words that are pieces of the tokenizer, the commonest first."""
        words = (piece.removeprefix("▁") for piece in self.tokenizer.text_pieces.values())
        return list(dict.fromkeys(filter(self.knows, words)))

    def knows(self, word: str) -> bool:
        """Whether the word is known in any case."""
        return bool(self._cases(word))

    def knows_form(self, word: str) -> bool:
        """Whether the word is known in just this case, inside a sentence."""
        return case_of(word) in self._cases(word)

    def usual_form(self, word: str) -> str:
        """For an unknown word, this is the form that the tokenizer knows best."""
        cases = self._cases(word)[:1] or ["a", "Aa", "A"]
        forms = [in_case(spelling, case) for spelling in _in_lower_case(word) for case in cases]
        return min(forms, key=self._form_cost)

    def is_lower_case_word(self, word: str) -> bool:
        """Whether the word is known, and has no capital inside a sentence."""
        return self._cases(word) == ["a"]

    def may_copy(self, word: str) -> bool:
        """Cherokee's letters are all capitals, so without this its words would look like names."""
        return script_of(word[0]) not in self.recorded.translated_scripts

    def may_be_name(self, word: str) -> bool:
        """Whether a word could be a name, even if it is known and starts a sentence."""
        return word.istitle() and "first" in self.name_kinds and word not in self.openers

    def is_one_piece(self, word: str) -> bool:
        return len(self._pieces(word)) == 1

    def knows_better(self, character: str, other: str) -> bool:
        return character in self.characters and other not in self.characters

    def is_familiar(self, text: str) -> bool:
        """A quick test that passes most sentences of the model's language, and no foreign one."""
        words = text.split(" ")
        return 2 * sum(map(self.knows, set(words))) > len(words)

    def is_foreign(self, words: list[str]) -> bool:
        """Whether far more of these words are unknown than is usual in the model's language."""
        unknown = sum(not self.knows(word) for word in words)
        return unknown > len(words) * (0.6 + 0.6 * self.recorded.unknown_share)

    def _form_cost(self, form: str) -> float:
        """About the negative log-probability of this form inside a sentence."""
        cost = sum(map(self.piece_cost, self._pieces(form)))
        return cost if form == form.lower() else cost + CAPITAL_COST

    def piece_cost(self, id_: int) -> float:
        """SentencePiece lists pieces by frequency, so Zipf's law applies to their ranks."""
        rank = id_ - self.tokenizer.byte_count
        if rank <= 1:  # It is a byte, which is rarer than any piece.
            rank = 10 * self.tokenizer.size
        return 3 + math.log(rank)


def _in_lower_case(word: str) -> list[str]:
    """Capitals hide whether SS stands for ß, and I for Turkish's ı. The likeliest comes first."""
    word = word.replace("İ", "i")
    spellings = (word, word.replace("SS", "ß"), word.replace("I", "ı"))
    return list(dict.fromkeys(spelling.lower() for spelling in spellings))


def guess_names(
    language: str, source_scripts: list[str], target_scripts: list[str]
) -> list[NameKind]:
    """With no evidence, names are copied within one script, unless all nouns look like names."""
    if source_scripts[:1] != target_scripts[:1] or base_language(language) in _CAPITALISE_NOUNS:
        return []
    return ["unknown", "first"]
