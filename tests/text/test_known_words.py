from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.text.known_words import HASHES, KnownWords, case_of, hash_of, in_case

WORDS = st.text("abcéñABCÉÑжЖ", min_size=1, max_size=8)


@given(WORDS)
def test_a_case_says_how_to_write_the_word(word):
    assert in_case(word.lower(), case_of(word)) == word


@given(st.lists(WORDS))
def test_every_form_is_found_again_after_storing(forms):
    known = KnownWords.model_validate_json(KnownWords.of(forms).model_dump_json())
    assert all(case_of(form) in known.cases(form.upper()) for form in forms)


@given(st.lists(WORDS.map(str.lower)))
def test_the_order_of_the_corpus_is_not_stored(words):
    assert KnownWords.of(words).model_dump_json() == KnownWords.of(words[::-1]).model_dump_json()


def test_a_merged_word_keeps_its_usual_case():
    known = KnownWords.of(["May", "dog"]).merged(KnownWords.of(["may", "TV"]))
    found = [known.cases(word) for word in ("may", "dog", "tv", "cat")]
    assert found == [["Aa", "a"], ["a"], ["A"], []]


def test_similar_words_share_a_hash_no_more_often_than_random_ones():
    words = list(map("".join, product("abcdefghijklmnopqrsé", repeat=4)))
    expected = len(words) ** 2 / (2 * HASHES)
    assert len(words) - len(set(map(hash_of, words))) < 1.2 * expected
