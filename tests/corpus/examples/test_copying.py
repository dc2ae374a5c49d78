from itertools import product

from seq2rnn.corpus.examples.copying import copied_kinds, learn_copying
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.segment import Pair

WORDS = ["".join(letters) for letters in product("ptkm", "aeiu", "nsr")]


def learned(source, target, words=WORDS):
    return learn_copying([Pair(source.format(x), target.format(x)) for x in words], list(KINDS))


def test_numbers_are_translated_if_the_corpus_rewrites_them():
    bengali = str.maketrans("0123456789", "০১২৩৪৫৬৭৮৯")
    pairs = [Pair(f"page {n}", str(n).translate(bengali)) for n in range(60)]
    assert copied_kinds(pairs) == ["emails", "urls", "decimals"]
    assert "numbers" in copied_kinds(pairs[:10])
    assert "numbers" in copied_kinds([Pair(source, source) for source, _ in pairs])


def test_separators_are_translated_if_the_corpus_rewrites_them():
    assert "decimals" not in copied_kinds([Pair(f"{n}.5 km", f"{n},5 km") for n in range(60)])


def test_a_sign_is_a_letter_if_the_words_that_have_it_are_translated():
    assert learned("ne h+k{0} {0}@host", "yo {0}@host").letters == "+"


def test_a_common_word_is_stored_if_it_is_copied_and_never_in_lower_case():
    source, target = (
        "The name of {} is Acme, ID-NO, Name or Rome, 3 May.",
        "Acme ID-NO Name Rom May {}",
    )
    assert learned(source, target).words == ["Acme", "ID-NO"]
    assert learned(source, target, WORDS[:10]).words == []


def test_a_unit_that_the_corpus_translates_is_left_to_the_model():
    assert learned("{} 5 MB, 2 kg", "{} 5 Mo, 2 kg").translated_units == ["MB"]


def test_the_signs_that_translators_add_are_learned():
    assert learned("{} #1 in May, percent", "{} #1 h+k 5月 %").added_signs == "%+0"


def test_the_separators_are_learned_where_enough_numbers_show_them():
    assert learned("{} 1,500 and 2.5", "{} 1 500 et 2,5").separators == (",.", " ,")
    assert learned("{} 1,500", "{} 1500").separators == (",.", "")
