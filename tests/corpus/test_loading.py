import subprocess
import sys
from dataclasses import replace
from itertools import count

import pytest

from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.checks.pairs import check_corpus
from seq2rnn.corpus.loading import load_corpus
from seq2rnn.corpus.reading.carving import source_key
from seq2rnn.errors import UserError
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.segment import Pair

TWENTY = [Pair(f"This is sentence {n}.", f"Das ist Satz {n}.") for n in range(20)]


def load(target_language="de", **splits):
    return load_corpus(
        DataConfig(source_language="en", target_language=target_language, **splits),
        TASKS["translate"].corpus_kind,
    )


@pytest.fixture
def files(tmp_path):
    """Writes pairs as two aligned files, and gives the part that names them."""
    numbers = count()

    def write(pairs):
        part = {side: str(tmp_path / f"{next(numbers)}.{side}") for side in Pair._fields}
        for column, name in enumerate(part.values()):
            text = "".join(f"{pair[column]}\n" for pair in pairs)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return part

    return write


def test_text_is_cleaned_before_pairs_are_compared(files):
    pairs = [(" A\tcafe\u0301. ", "Ein  Café."), ("A café.", "Ein Café."), ("Blank.", " \xa0")]
    corpus = load(train=files(pairs), dev=files(TWENTY))
    assert corpus.train == [("A café.", "Ein Café.")]
    assert corpus.drops.counts == {"exact repeat": 1, "blank side": 1}


def test_given_dev_and_test_are_never_filtered(files):
    odd = [*TWENTY[:2], TWENTY[0], ("", "Leer."), ("Yes.", "ja" * 2000), ("", "")]
    corpus = load(train=files(TWENTY), dev=files(odd), test=files(odd))
    assert (corpus.train, corpus.dev, corpus.test) == (TWENTY, odd, odd)


def test_with_a_dev_set_nothing_is_carved(files):
    corpus = load(train=files(TWENTY), dev=files(TWENTY[:1]))
    assert (corpus.train, corpus.test, corpus.carved) == (TWENTY, [], [])


def test_without_a_dev_set_twenty_lines_make_three_splits(files):
    corpus = load(train=files(TWENTY))
    assert [len(pairs) for pairs in corpus.splits.values()] == [18, 1, 1]
    assert corpus.train == [pair for pair in TWENTY if pair not in corpus.dev + corpus.test]


def test_a_given_test_set_is_not_replaced_by_carving(files):
    corpus = load(train=files(TWENTY), test=files([("One.", "Eins.")]))
    assert (len(corpus.train), corpus.test, corpus.carved) == (19, [("One.", "Eins.")], ["dev"])


def test_weights_follow_their_pairs_and_a_repeat_takes_the_larger(files):
    corpus = load(train=[files(TWENTY[:12]), {**files(TWENTY[10:]), "weight": 2.5}])
    assert corpus.weights.tolist() == [1 if pair in TWENTY[:10] else 2.5 for pair in corpus.train]
    assert [part.pairs for part in corpus.part_counts] == [12, 10]


def test_nothing_left_is_an_error_with_the_counts(files):
    train = files([*TWENTY, ("Blank.", "")])
    with pytest.raises(UserError, match=r"all 21 pairs .*\(too long: 20, blank side: 1\)"):
        load(train=train, max_characters=5)


@pytest.mark.parametrize("split", ["train", "dev", "test"])
@pytest.mark.parametrize("pairs", [[], [("One.", ""), ("", "Zwei.")]])
def test_an_empty_split_is_an_error(files, split, pairs):
    with pytest.raises(UserError, match=f"`data.{split}`"):
        load(**{"train": files(TWENTY), split: files(pairs)})


@pytest.mark.parametrize("limit", ["MAX_PAIRS", "MAX_CHARACTERS"])
def test_an_endless_corpus_is_refused_at_the_limit(monkeypatch, limit):
    endless = (Pair(str(n), str(n)) for n in count())
    monkeypatch.setattr(
        "seq2rnn.corpus.reading.parts.SplitReader._open", lambda *arguments: endless
    )
    monkeypatch.setattr(f"seq2rnn.corpus.reading.parts.{limit}", 77)
    with pytest.raises(UserError, match=r"endless\.tsv, the corpus passes the limit .*77"):
        load(train="endless.tsv")


def test_a_named_corpus_takes_no_columns():
    with pytest.raises(UserError, match="Remove its `columns`"):
        load(train={"path": "toy:dev", "columns": [2, 1]})


@pytest.mark.parametrize(
    ("name", "language", "read"),
    [
        ("multi30k:train", "de", 29_000),
        ("tatoeba:spa-eng", "es", 118_964),
        ("tatoeba:cmn-eng", "zh-CN", 22_075),
    ],
)
def test_sound_public_corpora_lose_next_to_nothing(public_data, name, language, read):
    public_data(name.partition(":")[0])
    corpus = load(language, train=name)
    assert corpus.part_counts[0].pairs == read
    assert corpus.drops.counts.total() < read / 1000
    assert len(corpus.dev) == len(corpus.test) == 1000
    assert not check_corpus(corpus)


def test_reading_and_summarising_need_no_tensorflow():
    script = "import sys, seq2rnn.corpus.summary; sys.exit('tensorflow' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_carved_sources_are_not_looked_for_in_train_and_given_ones_are(files):
    corpus = load(train=files(TWENTY), test=files(TWENTY))
    given = {source_key(pair) for pair in corpus.test}
    carved = {source_key(pair) for pair in corpus.dev}
    assert corpus.find_in_train(given) == given - carved
    assert replace(corpus, train=None).find_in_train(carved) == set()
