"""English-German pairs generated from a small grammar, so that the quick start needs no download.

Nobody wrote or translated these sentences. The German is correct all the same, and the English
alone decides it, so a model has real agreement, case and word order to learn.
"""

import random
from functools import cache
from typing import NamedTuple

from . import toy_words as words
from .toy_words import Auxiliary, Determiner, Kind, Noun, Phrase, Verb

SIZES = {"train": 12_000, "dev": 200, "test": 300}
LENGTHS = range(4, 15)
NOTHING = Phrase("", "")
FIRST_SINGULAR, THIRD_SINGULAR, PLURAL = range(3)


class NounPhrase(NamedTuple):
    phrase: Phrase
    person: int


class Clause(NamedTuple):
    subject: NounPhrase
    verb: Verb
    rest: Phrase
    """The objects and the place, which come in the same order in both languages."""
    auxiliary: Auxiliary | None = None


PRONOUNS = [
    NounPhrase(Phrase("I", "ich"), FIRST_SINGULAR),
    NounPhrase(Phrase("he", "er"), THIRD_SINGULAR),
    NounPhrase(Phrase("she", "sie"), THIRD_SINGULAR),
    NounPhrase(Phrase("we", "wir"), PLURAL),
]


def noun_phrase(
    determiner: Determiner, adjective: Phrase | None, noun: Noun, case: int
) -> NounPhrase:
    """The adjective shows gender and case only if the determiner has no ending to show them."""
    column = words.PLURAL if determiner.plural else noun.gender
    ending = determiner.endings[case][column]
    english = noun.english_plural if determiner.plural else noun.english
    german = noun.german_plural if determiner.plural else noun.german
    if determiner.plural and case == words.DATIVE and german[-1] not in "ns":
        german += "n"
    if adjective:
        endings = words.WEAK if ending else words.STRONG
        english = f"{adjective.english} {english}"
        german = f"{adjective.german}{endings[case][column]} {german}"
    article = "an" if determiner.english == "a" and english[0] in "aeiou" else determiner.english
    phrase = Phrase(f"{article} {english}", f"{determiner.stem}{ending} {german}")
    return NounPhrase(phrase, PLURAL if determiner.plural else THIRD_SINGULAR)


def statement(clause: Clause, adverb: Phrase = NOTHING) -> Phrase:
    """The German finite verb comes second, so an adverb in front moves the subject behind it."""
    subject, rest = clause.subject.phrase, clause.rest
    finite, other = _verbs(clause)
    english = [adverb.english, subject.english, finite.english, other.english, rest.english]
    if adverb == NOTHING:
        opening = [subject.german, finite.german]
    else:
        opening = [adverb.german, finite.german, subject.german]
    return _sentence(english, [*opening, rest.german, other.german], ".")


def question(clause: Clause, question_word: Phrase = NOTHING) -> Phrase:
    """The finite verb goes before the subject. English needs `do` if there is no auxiliary."""
    subject, rest = clause.subject.phrase, clause.rest
    finite, other = _verbs(clause)
    if clause.auxiliary:
        english = [finite.english, subject.english, other.english]
    else:
        do = "does" if clause.subject.person == THIRD_SINGULAR else "do"
        english = [do, subject.english, clause.verb.english.infinitive]
    german = [question_word.german, finite.german, subject.german, rest.german, other.german]
    return _sentence([question_word.english, *english, rest.english], german, "?")


def report(speaker: NounPhrase, verb: Verb, conjunction: Phrase, clause: Clause) -> Phrase:
    """In a German subordinate clause the finite verb comes last."""
    subject, rest = clause.subject.phrase, clause.rest
    says = _present(verb, speaker.person)
    finite, other = _verbs(clause)
    english = [speaker.phrase.english, says.english, conjunction.english]
    english += [subject.english, finite.english, other.english, rest.english]
    german = [speaker.phrase.german, f"{says.german},", conjunction.german]
    german += [subject.german, rest.german, other.german, finite.german]
    return _sentence(english, german, ".")


def _verbs(clause: Clause) -> tuple[Phrase, Phrase]:
    """The verb that agrees with the subject, and the infinitive or participle if there is one."""
    verb, auxiliary, person = clause.verb, clause.auxiliary, clause.subject.person
    if not auxiliary:
        return _present(verb, person), NOTHING
    finite = Phrase(auxiliary.english[person], auxiliary.german[person])
    if auxiliary.perfect:
        return finite, Phrase(verb.english.participle, verb.german.participle)
    return finite, Phrase(verb.english.infinitive, verb.german.infinitive)


def _present(verb: Verb, person: int) -> Phrase:
    if person == THIRD_SINGULAR:
        return Phrase(verb.english.third_person, verb.german.third_person)
    german = verb.german.infinitive
    if person == FIRST_SINGULAR:
        german = german.removesuffix("n").removesuffix("e") + "e"
    return Phrase(verb.english.infinitive, german)


def _sentence(english: list[str], german: list[str], mark: str) -> Phrase:
    texts = (" ".join(filter(None, parts)) for parts in (english, german))
    return Phrase(*(text[0].upper() + text[1:] + mark for text in texts))


class _Draw:
    """The random choices for one sentence, in which no noun comes twice."""

    def __init__(self, generator: random.Random) -> None:
        self.choose = generator.choice
        self.chance = generator.random
        self.used: set[Noun] = set()

    def sentence(self) -> Phrase:
        clause = self.clause()
        match self.choose(["statement", "adverb", "question", "report"]):
            case "statement":
                return statement(clause)
            case "adverb":
                return statement(clause, self.choose(words.ADVERBS))
            case "question":
                return question(clause, self.choose([NOTHING, words.WHY]))
        return report(self.subject(), *self.choose(words.REPORTS), clause)

    def clause(self) -> Clause:
        verb = self.choose(words.VERBS)
        rest = [self.noun_phrase(verb.objects, verb.case).phrase]
        if verb.takes_recipient:
            rest.insert(0, self.noun_phrase(words.PERSONS, words.DATIVE).phrase)
        if verb.places and self.chance() < 0.4:
            rest.append(self.choose(verb.places))
        auxiliary = self.choose([None, None, None, words.HAVE, words.CAN, words.MUST, words.WILL])
        joined = Phrase(*map(" ".join, zip(*rest, strict=True)))
        return Clause(self.subject(), verb, joined, auxiliary)

    def subject(self) -> NounPhrase:
        if self.chance() < 0.3:
            return self.choose(PRONOUNS)
        return self.noun_phrase(words.PERSONS, words.NOMINATIVE)

    def noun_phrase(self, kinds: tuple[Kind, ...], case: int) -> NounPhrase:
        kind = self.choose(kinds)
        noun = self.choose([noun for noun in kind.nouns if noun not in self.used])
        self.used.add(noun)
        determiner = self.choose(kind.determiners)
        adjective = self.choose(kind.adjectives) if self.chance() < 0.35 else None
        return noun_phrase(determiner, adjective, noun, case)


@cache
def splits() -> dict[str, list[Phrase]]:
    """The same pairs on every call and machine. No English sentence comes twice."""
    generator = random.Random(0)
    unique: dict[str, Phrase] = {}
    while len(unique) < sum(SIZES.values()):
        pair = _Draw(generator).sentence()
        if all(text.count(" ") + 1 in LENGTHS for text in pair):
            unique[pair.english] = pair
    # Short sentences run out first, so without a shuffle the last split would get the long ones.
    shuffled = iter(generator.sample(list(unique.values()), len(unique)))
    return {name: [next(shuffled) for _ in range(size)] for name, size in SIZES.items()}
