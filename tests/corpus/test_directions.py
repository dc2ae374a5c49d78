import os

import pytest

from seq2rnn import Seq2RnnWarning, UserError
from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.directions import load_directions
from seq2rnn.tasks.registry import TASKS

GERMAN = [(f"This is sentence {n}.", f"Das ist Satz {n}.") for n in range(40)]
FRENCH = [(f"This is number {n}.", f"Voici le numéro {n}.") for n in range(30)]


def load(task="translate", **data):
    config = DataConfig(**{"source_language": "en", "target_language": "de"} | data)
    return load_directions(config, TASKS[task].corpus_kind)


def everything(corpus):
    return sorted(pair for split in corpus.splits.values() for pair in split)


def test_each_pair_of_languages_is_carved_by_itself():
    corpora = load(train=[{"pairs": GERMAN}, {"pairs": FRENCH, "target_language": "fr"}])
    assert [corpus.direction for corpus in corpora] == [("en", "de"), ("en", "fr")]
    for corpus, pairs in zip(corpora, (GERMAN, FRENCH), strict=True):
        assert corpus.dev and corpus.test and everything(corpus) == sorted(pairs)


def test_the_reverse_direction_holds_out_the_same_pairs():
    forward, backward = load(train={"pairs": GERMAN}, both_directions=True)
    assert backward.direction == ("de", "en")
    for name, pairs in forward.splits.items():
        assert list(backward.splits[name]) == [pair[::-1] for pair in pairs]


def test_with_both_directions_a_part_may_be_written_either_way_round():
    swapped = [pair[::-1] for pair in GERMAN[20:]]
    other = {"pairs": swapped, "source_language": "deu", "target_language": "English"}
    corpus, _ = load(train=[{"pairs": GERMAN[:20]}, other], both_directions=True)
    assert everything(corpus) == sorted(GERMAN)


def test_a_dictionary_loses_the_entries_that_are_scored():
    [corpus] = load(train={"pairs": GERMAN}, dictionary={"pairs": GERMAN})
    assert corpus.test and corpus.dictionary == corpus.train


def test_a_dictionary_stays_out_of_every_split():
    words = [(f"word{n}", f"Wort{n}") for n in range(500)]
    [corpus] = load(train={"pairs": GERMAN}, dictionary={"pairs": words + words[:5]})
    assert corpus.dictionary == words and everything(corpus) == sorted(GERMAN)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"dev": {"pairs": FRENCH, "target_language": "fr"}}, "no part that is en to fr"),
        ({"dev": {"pairs": FRENCH, "source_language": "de"}}, "both sides of memory .* as de"),
        ({"target_language": "en", "both_directions": True}, "Both directions would be en to en"),
        ({"dictionary": {"pairs": [("word", "")]}}, "no entry with two sides"),
        ({"dictionary": {"pairs": FRENCH, "weight": 2}}, "takes no `weight`"),
        ({"task": "classify", "dev": {"pairs": FRENCH, "source_language": "fr"}}, "Remove them"),
    ],
)
def test_languages_that_make_no_sense_are_refused(data, message):
    with pytest.raises(UserError, match=message):
        load(train={"pairs": GERMAN}, **data)


def test_a_part_that_lacks_its_language_is_pointed_out(tmp_path, recwarn):
    for name in ("b.en", "b.fr", "b.txt"):
        (tmp_path / name).write_text("\n".join(pair[name != "b.en"] for pair in FRENCH), "utf-8")
    part = {"source": str(tmp_path / "b.en"), "target": str(tmp_path / "b.fr")}
    load(train=[{"pairs": GERMAN}, part | {"target_language": "fr"}])
    load(train=part | {"target": str(tmp_path / "b.txt")})
    assert not recwarn
    with pytest.warns(Seq2RnnWarning, match=r"b\.fr is read as de.*`target_language: fr`"):
        load(train=[{"pairs": GERMAN}, part])


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/fd")
def test_a_part_that_is_a_pipe_is_read_whole():
    reading, writing = os.pipe()
    with os.fdopen(writing, "w", encoding="utf-8") as pipe:
        pipe.writelines(f"{source}\t{target}\n" for source, target in GERMAN)
    first = [(f"This is line {n}.", f"Das ist Zeile {n}.") for n in range(300)]
    [corpus] = load(train=[{"pairs": first}, f"/dev/fd/{reading}"])
    os.close(reading)
    assert everything(corpus) == sorted(first + GERMAN)


@pytest.mark.parametrize(("first", "second"), [("tw", "fat"), ("fa", "prs"), ("es", "es-MX")])
def test_a_close_relative_is_a_direction_of_its_own(first, second):
    parts = [{"pairs": GERMAN}, {"pairs": FRENCH, "target_language": second}]
    corpora = load(train=parts, target_language=first)
    assert [corpus.direction for corpus in corpora] == [("en", first), ("en", second)]


@pytest.mark.parametrize("both_directions", [False, True])
def test_no_direction_learns_to_write_what_another_is_scored_on(both_directions):
    french = [(f"Voici le numéro {n}.", target) for n, (_, target) in enumerate(GERMAN)]
    parts = [{"pairs": GERMAN}, {"pairs": french, "source_language": "fr"}]
    corpora = load(train=parts, both_directions=both_directions)
    learned = {pair.target for corpus in corpora for pair in corpus.train}
    scored = {pair.target for corpus in corpora for pair in corpus.dev + corpus.test}
    assert len(learned) > 30 and learned.isdisjoint(scored)
    assert all(len(corpus.weights) == len(corpus.train) for corpus in corpora)
