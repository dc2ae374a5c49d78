import numpy as np
import pytest
import sacrebleu

import seq2rnn
from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.consensus import by_consensus
from seq2rnn.decoding.source import Hypothesis, Source

ODD = ["The tall house eats green women.", "Sleeps a small the dog dog.", "Why does a cat buy?"]


def rank(tokenizer, texts, n_best=1):
    """The first text is the beam's, and the others are the samples."""
    best, *samples = (Hypothesis(tokenizer.encode(text), -1) for text in texts)

    class Backend:
        def beam_search(self, sources, options):
            return [[best]]

        def sample(self, sources, keys, options):
            return samples

    options = SearchOptions(consensus=len(samples), n_best=n_best)
    [found] = by_consensus(Backend(), tokenizer, [Source([5])], options)
    return [tokenizer.decode(x.ids) for x in found]


def test_the_candidate_with_the_best_mean_chrf_wins(translator):
    texts = ["Der Hund.", "Die Katze schläft.", "Die Katze läuft.", "Eine Katze schläft hier."]
    [found] = rank(translator.spec.tokenizers.target, texts)
    totals = [sum(sacrebleu.sentence_chrf(x, [y]).score for y in texts) for x in texts]
    assert found == texts[np.argmax(totals)] != texts[0]


def test_a_repeated_sample_wins_but_is_listed_once(translator):
    texts = ["Die Katze schläft.", "Die Katze läuft.", *["Der Hund."] * 3]
    best, *others = rank(translator.spec.tokenizers.target, texts, n_best=3)
    assert (best, set(others)) == ("Der Hund.", set(texts[:2]))


def test_it_follows_from_the_seed_and_the_sentence_on_either_engine(in_float32, toy_run):
    translator, options = in_float32, {"consensus": 3, "temperature": 3}
    found = translator.translate(ODD, **options)
    assert found != translator.translate(ODD, **options, seed=2)
    assert found[::-1] == translator.translate(ODD[::-1], **options)
    assert found == seq2rnn.load(toy_run, engine="tensorflow").translate(ODD, **options)


def test_its_own_way_of_sampling_gives_way_to_any_that_is_asked_for():
    assert SearchOptions.checked(consensus=3).top_k == 8
    assert SearchOptions.checked(consensus=3, top_k=0).top_k == 0


def test_it_does_not_go_with_sampling(translator):
    with pytest.raises(seq2rnn.UserError, match="Leave out `sample`"):
        translator.translate(ODD, consensus=3, sample=True)
