"""What a model remembers of the text that it was trained on."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from seq2rnn.config.options import SearchOptions
from seq2rnn.text.known_words import KnownWords
from seq2rnn.text.languages import Direction
from seq2rnn.text.patterns import Kind


class Copying(BaseModel, frozen=True):
    """How a corpus treats what is not language, or only looks as if it were not."""

    letters: str = ""
    """The signs that the source language writes as letters, as Wixarika does +."""
    words: list[str] = []
    """Common words that the targets copy, such as the names of products."""
    translated_units: list[str] = []
    added_signs: str = ""
    """The symbols that a target often has though its source does not. 0 stands for any number."""
    separators: tuple[str, str] = ("", "")
    """For the sources and the targets, the signs between groups of digits and before decimals."""
    keep: list[str] = []
    """The patterns of `data.keep`."""


NameKind = Literal["unknown", "first", "word"]
"""What a name may be: an unknown word with a capital inside a sentence, such a word at the start,
or a known word whose capital is unusual."""


class SourceText(BaseModel, frozen=True):
    """What the training sources hold."""

    words: KnownWords
    """With the cases that they have inside a sentence."""
    characters: str
    scripts: list[str]
    unknown_share: float
    """The share of words in a new sentence that can be expected to be unknown."""
    starts_with_capital: bool
    """Whether nearly every sentence does."""
    name_kinds: list[NameKind] = []
    """The kinds that are copied."""
    translated_scripts: list[str] = []
    """Those of the scripts that the targets lack. A word in one of them is never copied."""
    openers: list[str] = []
    """Words that often start a sentence, and have a capital only there."""
    non_final: list[str] = []
    """Common words that hardly ever end a sentence."""


class Regression(BaseModel, frozen=True):
    """A linear function of some named features, each of which is first clipped to its range."""

    intercept: float
    terms: dict[str, tuple[float, float, float]]
    """For each feature, its weight, its lowest value and its highest."""


class TextProfile(BaseModel, frozen=True):
    """What a model knows of one direction. Only a translation model can have several."""

    source_language: str = "und"
    target_language: str = "und"
    longest_source: int = 0
    """The most pieces that a training source had. Longer input is split into sentences."""
    usual_sentences: int = 1
    """The sentences that 95% of training sources stay within. Input with more is split too."""
    length_ratio: float = Field(1, ge=0)
    """Target pieces for each source piece in training. It scales the cap on output length."""
    literals: list[Kind] = []
    """The kinds of literal that are copied. With none, the model knows no slots at all."""
    copying: Copying = Copying()
    labels: list[str] = []
    """What a classifier or a tagger chooses from."""
    source_text: SourceText | None = None
    """Only a translation model has this."""
    word_table: str = ""
    """A stored `WordTable`. A model of format 1 or 2 lacks it until `fit` has run again."""
    keeps_capital: bool = False
    """Whether nearly every training target starts with a capital if its source does."""
    respells_openings: bool = False
    """Whether the model was trained with the stage `openings`."""
    length_penalty: float = 1
    consensus: int = 0
    """The two options of a search whose defaults the end of `fit` sets."""
    confidence: Regression | None = None
    """It predicts a translation's chrF. A model lacks it until its `fit` has reached the end."""
    tag: int | None = None
    """In a model of several directions, the piece after a source that asks for this target."""

    @property
    def direction(self) -> Direction:
        return Direction(self.source_language, self.target_language)

    def search_options(self, **given: Any) -> SearchOptions:
        """The user's options, checked, over this direction's defaults."""
        consensus = 0 if given.get("sample") else self.consensus
        defaults = {"length_penalty": self.length_penalty, "consensus": consensus}
        return SearchOptions.checked(**defaults | given)
