"""The words and characters that a model knows from its sources, and how they were written."""

import math
from functools import cached_property, lru_cache

from seq2rnn.text.languages import base_language
from seq2rnn.text.profile import NO_NAMES, NameLimits, SourceText, TextProfile
from seq2rnn.text.scripts import caseless, scripts_in
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

_LETTERS_PER_KNOWN_PIECE = 3.5
_CAPITALISE_NOUNS = ("de", "lb", "gsw", "bar", "nds")


class Lexicon:
    """Answers from what training recorded."""

    def __init__(self, recorded: SourceText, tokenizer: Tokenizer) -> None:
        self.recorded, self.tokenizer = recorded, tokenizer
        self.characters, self.scripts = set(recorded.characters), set(recorded.scripts)
        self._forms = set(recorded.words)
        self._usual_forms = {caseless(word): word for word in reversed(recorded.words)}
        self._pieces = lru_cache(maxsize=1 << 14)(tokenizer.encode)

    @property
    def names(self) -> NameLimits:
        return self.recorded.names

    def describe(self) -> SourceText:
        return self.recorded

    def knows(self, word: str) -> bool:
        """Whether the word is known in any case."""
        return caseless(word) in self._usual_forms

    def knows_form(self, word: str) -> bool:
        """Whether the word is known in just this case, inside a sentence."""
        return word in self._forms

    def usual_form(self, word: str) -> str:
        """For an unknown word, this is the form that the tokenizer knows best."""
        if known := self._usual_forms.get(caseless(word)):
            return known
        return min((word.lower(), word.capitalize(), word.upper()), key=self._form_cost)

    def letters_per_piece(self, word: str) -> float:
        forms = (word, word.lower(), word.capitalize())
        return len(word) / min(len(self._pieces(form)) or 1 for form in forms)

    def is_name(self, word: str, capital_is_expected: bool) -> bool:
        """Whether a word that has a capital is to be copied."""
        known = self.knows(word) if capital_is_expected else self.knows_form(word)
        if known or len(word) == 1:
            return False
        limit = self.names.at_start if capital_is_expected else self.names.inside
        return self.letters_per_piece(word) < limit

    def may_start_with_a_name(self, text: str) -> bool:
        return True

    def is_one_piece(self, word: str) -> bool:
        return len(self._pieces(word)) == 1

    def knows_better(self, character: str, other: str) -> bool:
        return character in self.characters and other not in self.characters

    def surely_own(self, text: str) -> bool:
        """A quick test that passes most sentences of the model's language, and no foreign one."""
        words = text.split(" ")
        return 2 * len(self._forms.intersection(words)) > len(words)

    def is_foreign(self, words: list[str]) -> bool:
        """Whether far more of these words are unknown than is usual in the model's language."""
        unknown = sum(not self.knows(word) for word in words)
        return unknown > len(words) * (0.6 + 0.6 * self.recorded.unknown_share)

    def _form_cost(self, form: str) -> float:
        """About the negative log-probability of this form inside a sentence."""
        # Sentences that start with a word make its capital look commoner than it is inside them.
        return sum(map(self._piece_cost, self._pieces(form))) + 4 * (form != form.lower())

    def _piece_cost(self, id_: int) -> float:
        """SentencePiece lists pieces by frequency, so Zipf's law applies to their ranks."""
        rank = id_ - self.tokenizer.byte_count
        return 3 + math.log(rank if rank > 1 else 10 * self.tokenizer.size)


class EstimatedLexicon(Lexicon):
    """For a model that recorded nothing, all answers come from its tokenizer's pieces.

    In a joint vocabulary, only the pieces that no target holds surely come from the sources.
    """

    def __init__(self, profile: TextProfile, tokenizers: Tokenizers) -> None:
        self._profile, self._target = profile, tokenizers.target
        texts = tokenizers.source.text_pieces
        shared = set(profile.shortlist) if tokenizers.joint else set()
        self._shared = shared if len(texts.keys() - shared) > len(texts) / 10 else set()
        self._ids = {text: id_ for id_, text in texts.items() if len(text) == 1}
        self._own_words = {x[1:] for n, x in texts.items() if n not in self._shared and x[0] == "▁"}
        estimate = SourceText(
            words=[],
            characters="".join(self._ids),
            scripts=scripts_in(text for id_, text in texts.items() if id_ not in self._shared),
            unknown_share=0.4,
            starts_with_capital=True,
            names=NameLimits(),
        )
        super().__init__(estimate, tokenizers.source)
        self._knows = lru_cache(maxsize=1 << 14)(self._estimate_known)

    @cached_property
    def names(self) -> NameLimits:
        written = self._target.text_pieces
        target_scripts = scripts_in(written.get(id_, "") for id_ in self._profile.shortlist)
        guess = guess_names(self._profile.source_language, self.recorded.scripts, target_scripts)
        return NameLimits(inside=guess.inside, at_start=min(guess.at_start, 2.1))

    def describe(self) -> SourceText:
        pieces = self.tokenizer.text_pieces.values()
        words = (self.usual_form(x[1:]) for x in pieces if x[0] == "▁" and x[1:].isalpha())
        return self.recorded.model_copy(update={"words": list(dict.fromkeys(words))})

    def is_name(self, word: str, capital_is_expected: bool) -> bool:
        """Common words may be two short pieces too. Those need a capital that means something."""
        is_short = capital_is_expected and len(self._pieces(word.lower())) <= 2
        return not is_short and super().is_name(word, capital_is_expected)

    def may_start_with_a_name(self, text: str) -> bool:
        """Pieces do not show that Cancel or Sorry is known, so the text must be a sentence."""
        first, *others = text.split(" ")
        return first[-1:] != "," and len(others) >= (2 if text.endswith((".", "?", "!")) else 5)

    def knows(self, word: str) -> bool:
        return self._knows(word)

    def _estimate_known(self, word: str) -> bool:
        """A word is taken as known if it is one piece and a short ending, or has long pieces."""
        firsts = (self._pieces(form)[:1] for form in (word.lower(), word.capitalize()))
        stem = max(len("".join(self.tokenizer.pieces(first))) - 1 for first in firsts)
        has_stem = stem >= len(word) or stem >= max(len(word) - 2, 5)
        return has_stem or self.letters_per_piece(word) >= _LETTERS_PER_KNOWN_PIECE

    def knows_form(self, word: str) -> bool:
        return self.is_one_piece(word) or (self.knows(word) and self.usual_form(word) == word)

    def knows_better(self, character: str, other: str) -> bool:
        own, others = (self._ids.get(x) for x in (character, other))
        return own is not None and (
            others is None or self._piece_cost(own) < self._piece_cost(others)
        )

    def surely_own(self, text: str) -> bool:
        return len(self._own_words.intersection(text.split(" "))) > 1 + text.count(" ") // 10

    def is_foreign(self, words: list[str]) -> bool:
        """A sentence in the target language has only pieces that targets hold."""
        all_shared = all(self._shared.issuperset(self._pieces(word)) for word in words)
        return (all_shared and len(words) > 6) or super().is_foreign(words)

    def _form_cost(self, form: str) -> float:
        """A piece that targets hold may be there only for their sake, as a German noun is."""
        is_shared = not self._shared.isdisjoint(self._pieces(form)[:1])
        expects_capitals = base_language(self._profile.source_language) in _CAPITALISE_NOUNS
        return super()._form_cost(form) + 8 * (is_shared and form.islower() == expects_capitals)


def guess_names(language: str, source_scripts: list[str], target_scripts: list[str]) -> NameLimits:
    """With no evidence, names are copied within one script, unless all nouns look like names."""
    same_script = source_scripts[:1] == target_scripts[:1]
    return (
        NameLimits()
        if same_script and base_language(language) not in _CAPITALISE_NOUNS
        else NO_NAMES
    )


def lexicon_of(profile: TextProfile, tokenizers: Tokenizers) -> Lexicon:
    if profile.source_text:
        return Lexicon(profile.source_text, tokenizers.source)
    return EstimatedLexicon(profile, tokenizers)
