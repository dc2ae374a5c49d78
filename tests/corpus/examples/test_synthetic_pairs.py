from seq2rnn.corpus.examples.synthetic_pairs import make_synthetic_pairs
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.segment import Pair

WORDS = [f"{a}{b}" for a in "abcde" for b in "abcd"]
PAIRS = [Pair(f"{a} {b}.", f"{b.upper()} {a.upper()}!") for a in WORDS for b in WORDS if a != b]


def test_a_slot_takes_the_place_of_a_word_and_of_its_translation():
    synthetic = list(make_synthetic_pairs(PAIRS, lambda pair: pair))
    assert synthetic == list(make_synthetic_pairs(PAIRS, lambda pair: pair))
    assert len(synthetic) == len(PAIRS) // 5
    assert set(SLOTS) <= set("".join(source for source, _ in synthetic))
    replaced = [(s[:-1], t[:-1]) for s, t in synthetic if s.count(" ") == 1]
    assert len(replaced) > len(synthetic) / 2
    for source, target in replaced:
        assert set(source) & set(SLOTS)
        assert source.upper().split(" ") == target.split(" ")[::-1]


def test_a_slot_that_a_pair_has_already_is_not_used_again():
    for pair in make_synthetic_pairs(PAIRS, lambda x: Pair(*(f"{side} {SLOTS[:7]}" for side in x))):
        assert all(side.count(slot) <= 1 for side in pair for slot in SLOTS)
        assert sorted(set(pair.source) & set(SLOTS)) == sorted(set(pair.target) & set(SLOTS))
