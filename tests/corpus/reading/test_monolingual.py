import pytest

from seq2rnn import UserError
from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.directions import load_directions
from seq2rnn.tasks.translation import TranslationTask


@pytest.fixture
def load(public_data, monkeypatch):
    """English and Igbo news, with text in one language from other corpora."""
    root = public_data("mafand").parent
    monkeypatch.setenv("SEQ2RNN_DATA", str(root))
    monkeypatch.chdir(root)

    def run(**monolingual):
        splits = {"train": "mafand:dev", "dev": "mafand:test", "monolingual": monolingual}
        data = DataConfig(source_language="en", target_language="ibo", **splits)
        return load_directions(data, TranslationTask.corpus_kind)

    return run


def test_text_on_another_subject_serves_the_direction_into_its_language(load):
    into_igbo, into_english = load(source="multi30k/val.en.gz")
    assert not into_igbo.monolingual
    assert into_english.monolingual[0].source.startswith("A group of men are loading cotton")


def test_paragraphs_are_split_and_held_out_sentences_are_left_out(load, tmp_path):
    [corpus] = load()
    several = next(x.source for x in corpus.dev if ". The " in x.source and x.source[-1] == ".")
    first, second = "The governor spoke to the people.", "They went home in the evening."
    (tmp_path / "text").write_text(f"{several} {first}\n\n{second}\n", "utf-8")
    _, into_english = load(source=str(tmp_path / "text"))
    assert [pair.source for pair in into_english.monolingual] == [first, second]


@pytest.mark.parametrize(
    ("monolingual", "message"),
    [
        (
            {"target": "chren/dev.en"},
            "looks like en, not ibo. Give it as `data.monolingual.source`",
        ),
        ({"source": "multi30k/val.de.gz"}, "does not look like the en of"),
        ({"target": "chren:chr"}, "does not look like the ibo of"),
        ({"target": "chren:dev"}, "is not text in one language"),
        ({"source": {"path": "chren/dev.en", "columns": [1, 2]}}, "Give only its `path`"),
    ],
)
def test_the_wrong_text_is_refused(load, monolingual, message):
    with pytest.raises(UserError, match=message):
        load(**monolingual)


def test_chinese_on_another_subject_is_accepted(load, public_data):
    news = str(public_data("wmt22") / "generaltest2022.en-zh.ref.A.zh")
    data = {"train": "tatoeba:cmn-eng", "monolingual": {"target": news}}
    config = DataConfig(source_language="en", target_language="zh", **data)
    assert len(load_directions(config, TranslationTask.corpus_kind)[0].monolingual) > 2000
