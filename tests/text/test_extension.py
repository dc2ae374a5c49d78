import random

import pytest

from seq2rnn.corpora import toy
from seq2rnn.text.extension import extend, is_extension, spell_new_pieces
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model

OLD = [text for pair in toy.splits()["dev"] for text in pair]
WORDS = ["Rechnung", "invoice", "собака", "кошка", "订单", "the", "Hunde"]
NEW = [" ".join(random.Random(n).choices(WORDS, k=5)) for n in range(60)]
PRIVATE = ["the Zyxwvuts invoice", "the Zyxwvuts Rechnung", *["the Qwertzuiop invoice"] * 30]


@pytest.fixture(scope="module", params=["unigram", "bpe", "char"])
def algorithm(request):
    return request.param


@pytest.fixture(scope="module")
def old(algorithm):
    return Tokenizer(learn_model(OLD, algorithm, 500, verbatim=False))


@pytest.fixture(scope="module")
def new(old):
    return extend(old, NEW + PRIVATE, 1000, verbatim=False)


def test_new_words_and_scripts_get_pieces(new, algorithm):
    for word in ("собака", "订单", "invoice"):
        expected = ["▁", *word] if algorithm == "char" else [f"▁{word}"]
        assert new.pieces(new.encode(word)) == expected


def test_a_text_is_cut_only_where_it_was_cut_before(old, new):
    spellings = [[id_] for id_ in range(old.size)] + spell_new_pieces(new, old)
    for text in [*OLD, *NEW, *PRIVATE, "unseen 🦭 text"]:
        assert [id_ for piece in new.encode(text) for id_ in spellings[piece]] == old.encode(text)
        assert new.round_trips(text)


def test_a_word_of_two_pieces_keeps_them(old):
    words = {word for text in OLD for word in text.split() if len(old.encode(word)) == 2}
    texts = [f"{n} {' '.join(sorted(words))}" for n in range(20)]
    new = extend(old, texts, 1000, verbatim=False)
    assert [new.encode(word) for word in words] == [old.encode(word) for word in words]


def test_no_new_piece_gives_a_rare_word_away(old, new):
    for piece in new.pieces(range(old.size, new.size)):
        assert len(piece) == 1 or piece.lstrip("▁") in " ".join(WORDS)


def test_an_extension_is_told_from_another_tokenizer(old, new):
    other = Tokenizer(learn_model(NEW, "unigram", 1000, verbatim=False))
    old, new, other = (Tokenizers(x, x) for x in (old, new, other))
    assert is_extension(new, old)
    assert is_extension(old, old)
    assert not is_extension(old, new)
    assert not is_extension(other, old)


def test_running_text_keeps_its_spaces():
    old = Tokenizer(learn_model(OLD, "unigram", 500, verbatim=True))
    new = extend(old, [f"  {text}\t" for text in NEW], 1000, verbatim=True)
    assert new.round_trips("  собака  кошка\t\n")
    assert new.line_end_id == old.line_end_id
