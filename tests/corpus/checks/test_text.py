import codecs

import polib
import pytest

from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.checks.pairs import check_corpora
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.reading.named import read_named
from seq2rnn.tasks.registry import TASKS

KIND = TASKS["translate"].corpus_kind
PAIRS = list(dict.fromkeys(read_named("toy:test", ("en", "de"), KIND)))
TRAIN, DEV = PAIRS[:250], PAIRS[250:256]


def warnings(train=TRAIN, dev=DEV, **more):
    data = DataConfig(
        source_language="en",
        target_language="de",
        train={"pairs": train},
        dev={"pairs": dev},
        **more,
    )
    return check_corpora(load_directions(data, KIND))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda text: text.encode().decode("latin-1"),
            "targets were once read in the wrong encoding",
        ),
        (lambda text: text.replace("ei", "e@@ i"), "targets have another tool's escapes"),
        (lambda text: f"&quot;{text}&quot;", "targets have another tool's escapes"),
        (lambda text: text.replace(".", " .").replace(",", " ,"), "targets are tokenized"),
        (str.lower, "targets are lower-cased"),
    ],
)
def test_a_spoiled_side_is_named_with_one_of_its_lines(spoil, message):
    train = [(source, spoil(target)) for source, target in TRAIN]
    found = next(text for text in warnings(train) if f"train {message}" in text)
    assert any(target[:20] in found for _, target in train)


def test_reversed_sides_are_noticed():
    assert warnings() == []
    [found] = warnings(dev=[pair[::-1] for pair in DEV])
    assert "sides of dev look like the reverse of train's" in found
    found = warnings([pair[::-1] for pair in TRAIN], [pair[::-1] for pair in DEV])
    assert "sources do not look like en but like de" in found[0] and len(found) == 2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda pair: pair[::-1], "b.tsv look like the reverse of"),
        (lambda pair: (pair.source, pair.target.lower()), "b.tsv targets are lower-cased"),
    ],
)
def test_one_spoiled_file_of_a_folder_is_named(tmp_path, spoil, message):
    for name, pairs in (("a.tsv", TRAIN[:190]), ("b.tsv", map(spoil, TRAIN[190:]))):
        (tmp_path / name).write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
    data = DataConfig(source_language="en", target_language="de", train=str(tmp_path))
    [found] = check_corpora(load_directions(data, KIND))
    assert message in found


def test_a_file_is_not_judged_by_its_start_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("seq2rnn.corpus.reading.parts.PAIRS_OF_A_FILE", 20)
    headings = [(source, target.lower()) for source, target in TRAIN[:20]]
    for name, pairs in (("a.tsv", TRAIN[20:60]), ("b.tsv", [*headings, *TRAIN[60:]])):
        (tmp_path / name).write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
    data = DataConfig(source_language="en", target_language="de", train=str(tmp_path))
    assert check_corpora(load_directions(data, KIND)) == []


@pytest.mark.parametrize(("name", "count"), [("de/LC_MESSAGES/places.po", 0), ("places.po", 2)])
def test_a_catalogue_in_its_languages_folder_may_hold_strange_words(tmp_path, name, count):
    (tmp_path / "a.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in TRAIN), encoding="utf-8")
    strange = [[codecs.encode(text, "rot13") for text in pair] for pair in TRAIN[:220]]
    catalogue = polib.POFile()
    catalogue.metadata = {"Language": "de"}
    catalogue.extend(polib.POEntry(msgid=a, msgstr=b) for a, b in dict(strange).items())
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    catalogue.save(tmp_path / name)
    data = DataConfig(source_language="en", target_language="de", train=str(tmp_path))
    found = check_corpora(load_directions(data, KIND))
    assert sum("places.po do not look like" in warning for warning in found) == count


def mixed(pairs, every):
    return [pair if number % every else pair[::-1] for number, pair in enumerate(pairs)]


@pytest.mark.parametrize(("every", "share"), [(2, "50%"), (10, "10%")])
def test_mixed_directions_are_noticed_in_languages_that_nobody_knows(every, share):
    train = [tuple(codecs.encode(text, "rot13") for text in pair) for pair in TRAIN]

    def found(pairs):
        splits = {"train": {"pairs": pairs}, "dev": {"pairs": train[:6]}}
        data = DataConfig(source_language="qaa", target_language="qab", **splits)
        return check_corpora(load_directions(data, KIND))

    assert found(train) == []
    [warning] = found(mixed(train, every))
    assert f"train pairs seem to mix both directions: about {share}" in warning
    assert "`source_language` and `target_language`" in warning


def test_mixed_directions_are_noticed_in_dev_and_when_the_sample_skips_rows(monkeypatch):
    monkeypatch.setattr("seq2rnn.corpus.checks.text.SAMPLE_PAIRS", len(TRAIN) // 2)
    found = " ".join(warnings(mixed(TRAIN, 2), mixed(PAIRS[250:], 2)))
    assert "train pairs seem to mix" in found and "dev pairs seem to mix" in found


def test_a_reversed_dictionary_is_noticed():
    words = list({(pair.source.split()[1], pair.target.split()[1].lower()) for pair in TRAIN})
    assert warnings(dictionary={"pairs": words}) == []
    [found] = warnings(dictionary={"pairs": [pair[::-1] for pair in words]})
    assert "sides of dictionary look like the reverse" in found


def test_merged_verses_are_dropped_with_their_mark():
    train = [TRAIN[0], (TRAIN[1].source, "Zwei. Drei."), (TRAIN[2].source, "<range>"), TRAIN[3]]
    data = DataConfig(
        source_language="en", target_language="de", train={"pairs": train}, dev={"pairs": DEV}
    )
    [corpus] = load_directions(data, KIND)
    assert corpus.train == [TRAIN[0], TRAIN[3]] and str(corpus.drops) == "merged verses: 2"


@pytest.mark.parametrize(
    ("name", "source", "target", "splits"),
    [
        ("multi30k", "en", "de", ["train", "val", "test_2016_flickr"]),
        ("multi30k", "fr", "en", ["val", "test_2016_flickr"]),
        ("chren", "chr", "en", ["train", "dev", "test"]),
        ("americasnlp", "es", "hch", ["train", "dev", "test"]),
        ("americasnlp", "es", "bzd", ["train", "dev", "test"]),
        ("mafand", "en", "ibo", ["train", "dev", "test"]),
        ("catalogues", "en", "de", ["train"]),
        ("tatoeba", "en", "zh", ["cmn-eng"]),
    ],
)
def test_sound_corpora_get_no_warning(public_data, name, source, target, splits):
    public_data(name)
    parts = {key: f"{name}:{x}" for key, x in zip(("train", "dev", "test"), splits, strict=False)}
    data = DataConfig(source_language=source, target_language=target, **parts)
    assert check_corpora(load_directions(data, KIND)) == []


@pytest.mark.parametrize(("language", "is_named"), [("de", False), ("fr", True)])
def test_a_part_whose_letters_are_of_another_language_is_named(public_data, language, is_named):
    folder = public_data("multi30k")
    parts = [
        {"source": str(folder / f"{split}.en.gz"), "target": str(folder / f"{split}.{own}.gz")}
        for split, own in (("val", "de"), ("test_2016_flickr", language))
    ]
    data = DataConfig(source_language="en", target_language="de", train=parts)
    found = check_corpora(load_directions(data, KIND))
    assert any("give that part its `target_language`" in text for text in found) == is_named
