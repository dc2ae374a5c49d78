import base64
import io
import random

import numpy as np
import pytest

from seq2rnn.corpus import aligning
from seq2rnn.corpus.aligning import align, learn_table
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model
from seq2rnn.text.word_table import Entries, WordTable

ENGLISH = ["dog", "cat", "bird", "fish", "tree", "house", "river", "stone"]
GERMAN = ["Hund", "Katze", "Vogel", "Fisch", "Baum", "Haus", "Fluss", "Stein"]
LANGUAGES = {"de": GERMAN, "zh": "狗猫鸟鱼树房河石"}


def generated(language, numbers=range(8), count=200):
    """Each target has its source's words in the opposite order."""
    chance, space = random.Random(0), "" if language == "zh" else " "
    sentences = [chance.sample(numbers, 3) for _ in range(count)]
    return [
        Pair(" ".join(ENGLISH[n] for n in x), space.join(LANGUAGES[language][n] for n in x[::-1]))
        for x in sentences
    ]


@pytest.fixture(scope="module")
def tokenizers():
    texts = [" ".join(pair) for pair in generated("de")] + list(LANGUAGES["zh"])
    tokenizer = Tokenizer(learn_model(texts, "bpe", 310, verbatim=False))
    return Tokenizers(tokenizer, tokenizer)


def translation_of(table, word):
    [entry] = table.source.entries.encode(word)
    shares = table.translations(entry)
    return table.target.entries.word(max(shares, key=shares.get))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_stored_table_has_each_words_translation(tokenizers, language):
    stored = learn_table(generated(language, count=100), tokenizers).as_stored()
    table = WordTable.from_stored(stored, tokenizers)
    assert [translation_of(table, x.upper()) for x in ENGLISH] == list(LANGUAGES[language])


def test_a_merged_table_has_the_words_and_the_counts_of_both(tokenizers):
    first, second = (learn_table(generated("de", x), tokenizers) for x in (range(5), range(3, 8)))
    merged = first.merged(second)
    assert [translation_of(merged, word) for word in ENGLISH] == LANGUAGES["de"]
    counts = [x.source.counts[x.source.entries.encode("fish")] for x in (first, second, merged)]
    assert counts[0] + counts[1] == counts[2]


def test_a_wrong_pair_has_the_least_evidence(tokenizers):
    pairs = [*generated("de"), Pair("dog cat bird", "Stein Fluss Haus")]
    assert align(pairs, tokenizers).evidence.argmin() == len(pairs) - 1


def test_neither_a_rare_word_nor_a_name_that_is_copied_is_stored(tokenizers):
    pairs = generated("de")
    pairs += [Pair(f"{x.source} secret", f"{x.target} geheim") for x in pairs[:3]]
    pairs += [Pair(f"{x.source} Okonkwo", f"{x.target} Okonkwo") for x in pairs[:10]]
    stored = base64.b64decode(learn_table(pairs, tokenizers).as_stored())
    content = b"".join(array.tobytes() for array in np.load(io.BytesIO(stored)).values())
    assert b"river" in content
    assert not any(word in content for word in (b"secret", b"geheim", b"Okonkwo"))


def test_a_clause_without_spaces_is_not_stored(tokenizers):
    assert not learn_table(
        generated("zh") * 5 + [Pair(str(n), "狗猫鸟鱼") for n in range(9)], tokenizers
    ).target.entries.words


def test_a_rare_word_counts_as_a_common_one_that_differs_by_a_usual_ending(tokenizers):
    entries = Entries(tokenizers.source, ["house", "houses", "river", "rivers", "plane", "stones"])
    found = [entries.word(entries.encode(word)[0]) for word in ("planes", "Stone", "planet")]
    assert found == ["plane", "stones", None]


def test_a_large_corpus_is_sampled(tokenizers, monkeypatch):
    monkeypatch.setattr(aligning, "MAX_LINKS", 2000)
    pairs = generated("de", count=2000)
    assert learn_table(pairs, tokenizers).source.counts.sum() < 3 * 2000 / 9
