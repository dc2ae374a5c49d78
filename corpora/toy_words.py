"""The words of the generated corpus, grouped so that their combinations make sense."""

from typing import NamedTuple

MASCULINE, FEMININE, NEUTER, PLURAL = range(4)
NOMINATIVE, ACCUSATIVE, DATIVE = range(3)

Endings = tuple[tuple[str, ...], ...]
"""A row for each case, and in it a column for each gender and the plural."""

DEFINITE = (("er", "ie", "as", "ie"), ("en", "ie", "as", "ie"), ("em", "er", "em", "en"))
INDEFINITE = (("", "e", "", "e"), ("en", "e", "", "e"), ("em", "er", "em", "en"))
STRONG = (("er", "e", "es", "e"), ("en", "e", "es", "e"), ("em", "er", "em", "en"))
WEAK = (("e", "e", "e", "en"), ("en", "e", "e", "en"), ("en", "en", "en", "en"))
UNINFLECTED = (("", "", "", ""),) * 3


class Phrase(NamedTuple):
    english: str
    german: str


class Determiner(NamedTuple):
    english: str
    stem: str
    endings: Endings
    plural: bool = False


class Noun(NamedTuple):
    english: str
    english_plural: str
    german: str
    german_plural: str
    gender: int


class Kind(NamedTuple):
    """Nouns that take the same determiners, adjectives and verbs."""

    determiners: list[Determiner]
    adjectives: list[Phrase]
    nouns: list[Noun]


class Forms(NamedTuple):
    infinitive: str
    third_person: str
    participle: str = ""


class Verb(NamedTuple):
    english: Forms
    german: Forms
    objects: tuple[Kind, ...] = ()
    places: tuple[Phrase, ...] = ()
    case: int = ACCUSATIVE
    takes_recipient: bool = False


class Auxiliary(NamedTuple):
    """Its forms are those for I, for he or she, and for the plural."""

    english: tuple[str, str, str]
    german: tuple[str, str, str]
    perfect: bool = False


ARTICLES = [
    Determiner("the", "d", DEFINITE),
    Determiner("the", "d", DEFINITE, plural=True),
    Determiner("a", "ein", INDEFINITE),
    Determiner("this", "dies", STRONG),
    Determiner("these", "dies", STRONG, plural=True),
    Determiner("two", "zwei", UNINFLECTED, plural=True),
]
POSSESSIVES = [
    Determiner("my", "mein", INDEFINITE),
    Determiner("my", "mein", INDEFINITE, plural=True),
    Determiner("our", "unser", INDEFINITE),
    Determiner("our", "unser", INDEFINITE, plural=True),
]


def _kind(adjectives: str, *nouns: str, determiners: list[Determiner] = ARTICLES) -> Kind:
    """Reads adjectives as `english:stem`, and nouns as `man men der Mann Männer`."""
    genders = {"der": MASCULINE, "die": FEMININE, "das": NEUTER}
    return Kind(
        determiners,
        [Phrase(*entry.split(":")) for entry in adjectives.split()],
        [
            Noun(english, english_plural, german, german_plural, genders[article])
            for english, english_plural, article, german, german_plural in map(str.split, nouns)
        ],
    )


def _forms(english: str, german: str) -> tuple[Forms, Forms]:
    return Forms(*english.split()), Forms(*german.split())


PEOPLE = _kind(
    "young:jung tired:müd friendly:freundlich polite:höflich",
    "man men der Mann Männer",
    "woman women die Frau Frauen",
    "child children das Kind Kinder",
    "girl girls das Mädchen Mädchen",
    "teacher teachers der Lehrer Lehrer",
    "guest guests der Gast Gäste",
)
FAMILY = _kind(
    "clever:klug dear:lieb",
    "brother brothers der Bruder Brüder",
    "sister sisters die Schwester Schwestern",
    "aunt aunts die Tante Tanten",
    "friend friends der Freund Freunde",
    determiners=POSSESSIVES,
)
ANIMALS = _kind(
    "small:klein black:schwarz hungry:hungrig",
    "dog dogs der Hund Hunde",
    "cat cats die Katze Katzen",
    "horse horses das Pferd Pferde",
    "bird birds der Vogel Vögel",
)
FOOD = _kind(
    "fresh:frisch big:groß small:klein",
    "apple apples der Apfel Äpfel",
    "cake cakes der Kuchen Kuchen",
    "pear pears die Birne Birnen",
    "egg eggs das Ei Eier",
)
WRITINGS = _kind(
    "long:lang short:kurz funny:lustig",
    "book books das Buch Bücher",
    "letter letters der Brief Briefe",
    "story stories die Geschichte Geschichten",
)
VEHICLES = _kind(
    "new:neu old:alt red:rot",
    "car cars das Auto Autos",
    "bicycle bicycles das Fahrrad Fahrräder",
)
FURNITURE = _kind(
    "new:neu old:alt heavy:schwer",
    "table tables der Tisch Tische",
    "chair chairs der Stuhl Stühle",
    "lamp lamps die Lampe Lampen",
)
CLOTHES = _kind(
    "blue:blau green:grün warm:warm",
    "coat coats der Mantel Mäntel",
    "jacket jackets die Jacke Jacken",
    "shirt shirts das Hemd Hemden",
)
PERSONS = (PEOPLE, FAMILY)
GOODS = (FOOD, FURNITURE, CLOTHES)

GARDEN = Phrase("in the garden", "im Garten")
PARK = Phrase("in the park", "im Park")
KITCHEN = Phrase("in the kitchen", "in der Küche")
TOWN = Phrase("in town", "in der Stadt")
MARKET = Phrase("at the market", "auf dem Markt")

VERBS = [
    Verb(*_forms("see sees seen", "sehen sieht gesehen"), (*PERSONS, ANIMALS), (PARK, MARKET)),
    Verb(*_forms("visit visits visited", "besuchen besucht besucht"), PERSONS, (TOWN,)),
    Verb(*_forms("feed feeds fed", "füttern füttert gefüttert"), (ANIMALS,), (GARDEN, PARK)),
    Verb(*_forms("eat eats eaten", "essen isst gegessen"), (FOOD,), (KITCHEN, PARK)),
    Verb(*_forms("read reads read", "lesen liest gelesen"), (WRITINGS,), (GARDEN, KITCHEN)),
    Verb(*_forms("write writes written", "schreiben schreibt geschrieben"), (WRITINGS,)),
    Verb(*_forms("buy buys bought", "kaufen kauft gekauft"), (*GOODS, VEHICLES), (TOWN,)),
    Verb(*_forms("sell sells sold", "verkaufen verkauft verkauft"), GOODS, (MARKET,)),
    Verb(*_forms("wash washes washed", "waschen wäscht gewaschen"), (VEHICLES, CLOTHES)),
    Verb(*_forms("fix fixes fixed", "reparieren repariert repariert"), (VEHICLES, FURNITURE)),
    Verb(*_forms("help helps helped", "helfen hilft geholfen"), PERSONS, (KITCHEN,), DATIVE),
    Verb(*_forms("thank thanks thanked", "danken dankt gedankt"), PERSONS, case=DATIVE),
    Verb(*_forms("give gives given", "geben gibt gegeben"), (FOOD,), takes_recipient=True),
    Verb(*_forms("show shows shown", "zeigen zeigt gezeigt"), (WRITINGS,), takes_recipient=True),
    Verb(*_forms("bring brings brought", "bringen bringt gebracht"), GOODS, takes_recipient=True),
]

REPORTS = [
    (Verb(*_forms("say says", "sagen sagt")), Phrase("that", "dass")),
    (Verb(*_forms("believe believes", "glauben glaubt")), Phrase("that", "dass")),
    (Verb(*_forms("ask asks", "fragen fragt")), Phrase("whether", "ob")),
    (Verb(*_forms("laugh laughs", "lachen lacht")), Phrase("because", "weil")),
]
"""Verbs that lead into a subordinate clause, each with its conjunction."""

HAVE = Auxiliary(("have", "has", "have"), ("habe", "hat", "haben"), perfect=True)
CAN = Auxiliary(("can", "can", "can"), ("kann", "kann", "können"))
MUST = Auxiliary(("must", "must", "must"), ("muss", "muss", "müssen"))
WILL = Auxiliary(("will", "will", "will"), ("werde", "wird", "werden"))

ADVERBS = [
    Phrase("today", "heute"),
    Phrase("now", "jetzt"),
    Phrase("perhaps", "vielleicht"),
    Phrase("of course", "natürlich"),
]
WHY = Phrase("why", "warum")
