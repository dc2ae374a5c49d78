import random

import pytest

from seq2rnn.corpus.examples.profiling import describe_sources, keeps_capital, loses_capital
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer
from seq2rnn.text.vocabulary import learn_model

CHANCE = random.Random(0)
NAMES = ["".join(CHANCE.choices("abdegiklmoprstu", k=7)).title() for _ in range(80)]


def lexicon(pairs, language="en"):
    tokenizer = Tokenizer(learn_model([source for source, _ in pairs], "bpe", 330, verbatim=False))
    return Lexicon(describe_sources(pairs, list(KINDS), tokenizer, language), tokenizer)


@pytest.mark.parametrize(
    ("translate", "copied"),
    [(str, True), (lambda name: f"{name}lle", True), (lambda name: f"{name[:-1]}y", False)],
    ids=["copied", "with an ending", "inflected"],
)
def test_names_are_copied_only_if_the_corpus_copies_them(translate, copied):
    known = lexicon([Pair(f"We see {name}.", f"Wir sehen {translate(name)}.") for name in NAMES])
    assert known.name_kinds == (["unknown", "first"] if copied else [])


def test_each_kind_of_name_is_judged_by_itself():
    inside = [Pair(f"We see {name}.", f"Wir sehen {name}.") for name in NAMES]
    first = [Pair(f"{name}ed it.", "Getan.") for name in NAMES]
    words = [Pair(f"We see a {name.lower()}s.", "Etwas.") for name in NAMES] * 12
    surnames = [Pair(f"We see {name}s.", f"Wir sehen {name}s.") for name in NAMES]
    assert lexicon(inside + first).name_kinds == ["unknown"]
    assert lexicon(inside + words * 2 + surnames).name_kinds == ["unknown", "first", "word"]


def test_the_words_that_open_sentences_and_those_that_end_none_are_learned():
    texts = ["The dog sees the cat.", "Anna sees the dog and Anna.", "Dogs run to the dog"] * 10
    known = lexicon([Pair(text, "x") for text in [*texts, "Cats run."]])
    assert known.openers == {"The", "Dogs"}
    assert known.non_final == {"sees", "the", "and", "to"}


@pytest.mark.parametrize(
    ("target", "language", "copied"),
    [("Ja.", "en", True), ("Да.", "en", False), ("Ja.", "de", False)],
)
def test_with_no_names_to_judge_by_script_and_language_decide(target, language, copied):
    known = lexicon([Pair("We see it.", target)] * 3, language)
    assert bool(known.name_kinds) == copied


def test_a_word_is_known_in_the_form_that_it_has_inside_sentences():
    texts = ["The dog sees the TV in London.", "Dogs see the TV in London."]
    known = lexicon([Pair(text, "Londres") for text in texts * 2])
    forms = [known.usual_form(word) for word in ("THE", "tv", "LONDON", "Dogs")]
    assert forms == ["the", "TV", "London", "dogs"]


@pytest.mark.parametrize(
    ("target", "kept"), [("Ja.", True), ("ja", False), ("はい。", False), ("დიახ.", False)]
)
def test_the_first_capital_is_kept_if_the_corpus_keeps_it(target, kept):
    assert keeps_capital([Pair("Yes.", target), Pair("yes", "ja")]) == kept


@pytest.mark.parametrize(("target", "lost"), [("Ja.", False), ("ja", True), ("はい。", False)])
def test_only_a_script_with_case_can_lose_the_first_capital(target, lost):
    assert loses_capital([Pair("Yes.", target), Pair("yes", "ja")]) == lost


def test_a_few_latin_names_do_not_give_a_script_capitals():
    assert not keeps_capital([Pair("Yes.", "はい。")] * 5 + [Pair("Tom came.", "Tomが来た。")])


@pytest.mark.parametrize(
    ("shouted", "form"),
    [("STRASSE", "Straße"), ("IPHONE", "iPhone"), ("IRMAK", "ırmak"), ("İLK", "ilk"), ("IT", "it")],
)
def test_capitals_lead_back_to_the_spelling_in_the_corpus(shouted, form):
    known = lexicon([Pair("An it Straße iPhone ırmak ilk.", "x")] * 3)
    assert known.usual_form(shouted) == form
