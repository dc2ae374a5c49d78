import pytest

from seq2rnn.corpus.examples.joined_pairs import make_joined_pairs
from seq2rnn.corpus.loading import load_corpus
from seq2rnn.runs.configuration import read_config
from seq2rnn.tasks.translation import TranslationTask


def joined(train, dev):
    data = {"source_language": "en", "target_language": "und", "train": train, "dev": dev}
    corpus = load_corpus(read_config({"data": data}).data, TranslationTask.corpus_kind)
    return list(make_joined_pairs(corpus))


@pytest.mark.parametrize(
    ("target", "later"),
    [("Er hat {}!", " er hat {}"), ("他有{}。", "他有{}"), ("ᎤᎭ {}.", " ᎤᎭ {}")],
)
def test_short_pairs_are_joined_into_one_sentence_if_dev_is_longer(target, later):
    train = [(f"He has {n}.", target.format(n)) for n in range(100)]
    found = joined(train, [(source * 2, target * 2) for source, target in train])
    counts = set()
    for source, written in (pair for pair in found if ". " not in pair.source):
        first, *others = source.removeprefix("He has ").removesuffix(".").split(" he has ")
        assert (
            written == target.format(first)[:-1] + "".join(map(later.format, others)) + target[-1]
        )
        counts.add(1 + len(others))
    assert (len(found), counts) == (30, {2, 3})


def test_some_keep_their_full_stops():
    train = [(f"He has {n}.", f"Er hat {n}.") for n in range(100)]
    found = joined(train, [(source * 2, target * 2) for source, target in train])
    with_stops = [pair for pair in found if ". " in pair.source]
    assert 0 < len(with_stops) < len(found) / 2
    assert all(source.replace("He has", "Er hat") == target for source, target in with_stops)


def test_few_are_joined_if_dev_is_like_train_or_too_small_to_tell():
    train = [(f"He has {n}.", f"Er hat {n}.") for n in range(100)]
    assert len(joined(train, train)) == 1
    assert len(joined(train, [("A long one. " * 9, "Ein langer. " * 9)])) == 1


def test_names_and_paired_marks_stay_and_weights_count():
    good = [("Tom sees Tom.", "¿Ve Tom a Tom?")]
    noise = [(f"Noise {n}.", f"Ruido {n}.") for n in range(20)]
    train = [{"pairs": good, "weight": 100}, {"pairs": noise, "weight": 0.01}]
    found = joined(train, [("A long one. " * 9, "Una larga. " * 9)] * 100)
    assert {pair for pair in found if ". " not in pair.source} == {
        (" ".join(["Tom sees Tom"] * n) + ".", " ".join(["¿Ve Tom a Tom?"] * n)) for n in (2, 3)
    }
