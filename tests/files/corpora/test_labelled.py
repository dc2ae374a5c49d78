import pytest

from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.loading import load_corpus
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.parts import read_labelled
from seq2rnn.tasks.registry import TASKS

WANTED = [("so good", "1"), ("not good", "0"), ("very good", "1")]


@pytest.fixture
def labelled(tmp_path):
    def read(name, content, **settings):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return list(read_labelled(Part(path=str(tmp_path / name), **settings), ("und", "und")))

    return read


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.csv", "id,Label,Text\n", "7,{1},{0}"),
        ("a.csv", "review;sentiment\n", "{0};{1}"),
        ("a.tsv", "sentence\tlabel\n", "{0}\t{1}"),
        ("a.tsv", "", "{0}\t{1}"),
        ("a.txt", "", "{1}\t{0}"),
        ("a.txt", "", "{1} {0}"),
        ("a.train", "", "{1}:fine {0}"),
        ("a.txt", "", "__label__{1} {0}"),
        ("a.txt", "", "__label__{1}\t{0}"),
        ("a.txt", "label text\n", "{1} {0}"),
        ("a.jsonl", "", '{{"label": {1}, "text": "{0}", "label_text": "x"}}'),
    ],
)
def test_texts_and_labels_are_found(labelled, name, header, row):
    assert labelled(name, header + "\n".join(row.format(*pair) for pair in WANTED)) == WANTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("so good\t1\tweb\nnot good\t0\tweb\n", "Set `columns"),
        ("tweet\tpolarity\n" + "so good\t1\nnot good\t0\n" * 2, "looks like a header"),
        ("__label__a __label__b so good", "line 1: there are several labels"),
    ],
)
def test_what_could_be_misread_is_refused(labelled, content, message):
    with pytest.raises(UserError, match=message):
        labelled("a.txt", content)


def test_first_words_are_taken_for_labels_only_with_a_warning(labelled, printed):
    labelled("a.txt", "so good;joy\n")
    assert "first word is taken for its label: 'so'" in printed.readouterr().err


def test_the_third_column_of_a_label_first_line_is_its_whole_label(labelled):
    assert labelled("a.txt", "LOC:city Where?", columns=(1, 3)) == [("Where?", "LOC:city")]


def test_a_header_that_names_only_one_side_is_listed(labelled):
    content = "text,stars\nso good,5\n"
    with pytest.raises(UserError, match=r"'text', 'stars'.*\[TEXT, LABEL\]"):
        labelled("a.csv", content)
    assert labelled("a.csv", content, columns=("text", "stars")) == [("so good", "5")]


@pytest.mark.parametrize(
    ("task", "name", "size"),
    [
        ("classify", "trec", 500),
        ("tag", "ud-ewt", 2077),
        ("language_model", "tinyshakespeare", 4475),
    ],
)
def test_the_named_corpora_are_read_for_their_own_task_alone(public_data, task, name, size):
    public_data(name)
    data = DataConfig(train=f"{name}:test", test=f"{name}:test")
    assert len(load_corpus(data, TASKS[task].corpus_kind).test) == size
    with pytest.raises(UserError, match=f"is a corpus for `task: {task}`"):
        load_corpus(data, TASKS["translate"].corpus_kind)
