"""The directions that the server translates in, and which of them a request means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from seq2rnn.config.options import SEARCH, SearchOptions
from seq2rnn.errors import UserError
from seq2rnn.inference.resources import read_memory
from seq2rnn.inference.results import Translation
from seq2rnn.inference.translator import Translator
from seq2rnn.messages.quoting import excerpt
from seq2rnn.server.languages import Language, name_languages, respell, written_language
from seq2rnn.server.resources import resources_for_each
from seq2rnn.text.identification import LetterModel
from seq2rnn.text.languages import find_language
from seq2rnn.text.stages.resources import Resources

_WORDS_FOR_LETTERS = 5000


@dataclass(frozen=True, eq=False)
class ServedDirection:
    source: Language
    target: Language
    translator: Translator
    resources: Resources
    options: SearchOptions

    @cached_property
    def letters(self) -> LetterModel:
        """How the source language spells its commonest words."""
        return LetterModel(self.translator.pipeline.lexicon.common_words()[:_WORDS_FOR_LETTERS])

    @cached_property
    def target_words(self) -> set[str]:
        """The pieces that the model writes as whole words, and that its sources never had."""
        spec, lexicon = self.translator.spec, self.translator.pipeline.lexicon
        pieces = spec.tokenizers.target.text_pieces
        written = (pieces.get(id_, "") for id_ in spec.metadata.shortlist or pieces)
        return {x[1:].casefold() for x in written if x.startswith("▁") and not lexicon.knows(x[1:])}

    def search(self, texts: Sequence[str], **options: Any) -> list[list[Translation]]:
        given = self.options.model_dump(exclude_unset=True) | options
        return self.translator.search(texts, resources=self.resources, **given)

    def with_corrections(self, pairs: Sequence[tuple[str, str]]) -> "ServedDirection":
        """A copy for one request, in which these pairs overrule the memory."""
        if not pairs:
            return self
        memory = read_memory(pairs, self.translator.profile).over(self.resources.memory)
        return replace(self, resources=self.resources._replace(memory=memory))

    def __str__(self) -> str:
        return f"{self.source.code} to {self.target.code}"


class Directions:
    def __init__(
        self,
        models: Sequence[Translator],
        search: SearchOptions = SEARCH,
        glossary: str | None = None,
        memory: str | None = None,
        keep: Sequence[str] = (),
        needs_memory: bool = False,
    ) -> None:
        translators = [model.direction(*pair) for model in models for pair in model.directions]
        profiles = [translator.profile for translator in translators]
        of_each = resources_for_each(profiles, glossary, memory, keep, needs_memory)
        named = name_languages(label for profile in profiles for label in profile.direction)
        self._codes = {label.casefold(): language.code for label, language in named.items()}
        self.languages = {language.code: language for language in named.values()}
        self.all: list[ServedDirection] = []
        for translator, resources in zip(translators, of_each, strict=True):
            source, target = named[translator.source_language], named[translator.target_language]
            if twin := self.get(source.code, target.code):
                raise UserError(
                    f"Two of the models translate {twin}. Leave one out, or give it with --with "
                    "to make an ensemble."
                )
            self.all.append(ServedDirection(source, target, translator, resources, search))

    def code(self, label: str) -> str | None:
        """The server's code for a language that a client gives by any code or name."""
        label = respell(label)
        exact = (x for x in self.languages if x.casefold() == label.casefold().replace("_", "-"))
        alike = [x for x in self.languages if written_language(x) == written_language(label)]
        return next(exact, None) or self._codes.get(label.casefold()) or find_language(label, alike)

    def get(self, source: str, target: str) -> ServedDirection | None:
        codes = self.code(source), self.code(target)
        return next((x for x in self.all if (x.source.code, x.target.code) == codes), None)

    def are_the_same(self, source: str, target: str) -> bool:
        code = self.code(source)
        return code is not None and code == self.code(target)

    def find(self, source: str, target: str) -> ServedDirection:
        """The source may be `auto` if only one direction leads to the target."""
        into = [x for x in self.all if x.target.code == self.code(target)]
        if source == "auto" and len(into) == 1:
            return into[0]
        if direction := self.get(source, target):
            return direction
        raise self.lacks(source, target)

    def sources_for(self, target: str) -> list[ServedDirection]:
        """The directions into the language, then those out of it: a text may be in it already."""
        code = self.code(target)
        if not (into := [x for x in self.all if x.target.code == code]):
            raise self.lacks("auto", target)
        return into + [x for x in self.all if x.source.code == code]

    def lacks(self, source: str, target: str) -> UserError:
        return UserError(
            f"This server does not translate {excerpt(source)} to {excerpt(target)}. "
            f"It translates {self}."
        )

    def __str__(self) -> str:
        return ", ".join(map(str, self.all))
