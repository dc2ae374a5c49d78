import random

import pytest

from seq2rnn.corpus.aligning import learn_table
from seq2rnn.corpus.examples.synthetic_pairs import count_synthetic_pairs, make_synthetic_pairs
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model

WORDS = [f"{a}{b}" for a in "abcde" for b in "abcd"]
OTHER_LETTERS = str.maketrans("abcdeABCDE", "vwxyzVWXYZ")
CHANCE = random.Random(0)


def translated(words):
    """The other language has other letters, and swaps the last two words."""
    return [word.translate(OTHER_LETTERS) for word in (*words[:-2], *words[:-3:-1])]


PAIRS = [
    Pair(" ".join(words) + ".", " ".join(translated(words)) + ".")
    for words in (CHANCE.sample(WORDS, 5) for _ in range(400))
]
FRAGMENTS, WITH_SLOTS = count_synthetic_pairs(PAIRS, has_slots=True)


@pytest.fixture(scope="module")
def table():
    tokenizer = Tokenizer(learn_model([" ".join(x) for x in PAIRS], "bpe", 330, verbatim=False))
    return learn_table(PAIRS, Tokenizers(tokenizer, tokenizer))


def generated(table, prepare=lambda pair: pair, has_slots=True):
    return list(make_synthetic_pairs(PAIRS, prepare, table, has_slots))


def test_the_same_pairs_are_generated_each_time(table):
    assert generated(table) == generated(table)
    assert (len(generated(table)), FRAGMENTS, WITH_SLOTS) == (112, 32, 80)


def test_a_fragment_has_the_translations_of_its_words_and_no_others(table):
    fragments = generated(table)[:FRAGMENTS]
    for source, target in fragments:
        words = source.translate(OTHER_LETTERS).lower().removesuffix(":").split()
        assert sorted(words) == sorted(target.lower().removesuffix(":").split())
        assert (source[0].isupper(), source[-1] == ":") == (target[0].isupper(), target[-1] == ":")
    assert {source[-1] for source, _ in fragments} >= {":", SLOTS[0], "a"}
    assert {len(source.rstrip(f" {SLOTS}").split()) for source, _ in fragments} >= {1, 2, 3}
    assert not any("." in source for source, _ in fragments)


def test_a_slot_takes_the_place_of_a_word_and_of_its_translation(table):
    synthetic = generated(table)[FRAGMENTS:]
    assert set(SLOTS) <= set("".join(source for source, _ in synthetic))
    replaced = [(s[:-1], t[:-1]) for s, t in synthetic if s.count(" ") == 4]
    assert len(replaced) > len(synthetic) / 2
    for source, target in replaced:
        assert set(source) & set(SLOTS)
        assert translated(source.split(" ")) == target.split(" ")


def test_a_slot_that_a_pair_has_already_is_not_used_again(table):
    for pair in generated(table, lambda x: Pair(*(f"{side} {SLOTS[:7]}" for side in x))):
        assert all(side.count(slot) <= 1 for side in pair for slot in SLOTS)
        assert sorted(set(pair.source) & set(SLOTS)) == sorted(set(pair.target) & set(SLOTS))


def test_a_model_without_slots_gets_none(table):
    found = generated(table, has_slots=False)
    assert len(found) == FRAGMENTS
    assert set(SLOTS).isdisjoint("".join(side for pair in found for side in pair))
