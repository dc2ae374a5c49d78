import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.config.schema import DataConfig, TokenizerConfig
from seq2rnn.corpus.examples.tokenizers import build_tokenizers
from seq2rnn.corpus.loading import load_corpus
from seq2rnn.corpus.reading.running_text import count_characters, slice_text
from seq2rnn.errors import UserError
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.cleaning import clean_running_text
from seq2rnn.text.segment import Pair


def joined(lines):
    return "".join(f"{line.source}\n" for line in lines)


@given(st.lists(st.text("ab ", max_size=4)), st.data())
def test_a_stretch_is_a_slice_of_the_text_with_a_line_end(texts, data):
    lines = [Pair(text, "") for text in texts]
    start, stop = (data.draw(st.integers(0, count_characters(lines))) for _ in range(2))
    wanted = joined(lines)[start:stop]
    assert joined(slice_text(lines, start, stop)) == (wanted and wanted.removesuffix("\n") + "\n")


@pytest.mark.parametrize("text", ["\tto be\n\n  to be \n" * 20, "abc" * 99 + "\n"])
def test_text_keeps_its_order_blanks_and_repeats_and_its_ends_are_carved(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    corpus = load_corpus(
        DataConfig(train=str(tmp_path / "a.txt")), TASKS["language_model"].corpus_kind
    )
    cut = len(text) // 20
    parts = text[cut:-cut], text[:cut], text[-cut:]
    for lines, wanted in zip(corpus.splits.values(), parts, strict=True):
        assert joined(lines) == wanted.removesuffix("\n") + "\n"


def test_settings_for_pairs_are_refused():
    with pytest.raises(UserError, match="reads running text"):
        load_corpus(
            DataConfig(train={"path": "a.txt", "weight": 2}), TASKS["language_model"].corpus_kind
        )


@pytest.fixture(scope="module", params=["unigram", "bpe", "char"])
def tokenizer(request):
    lines = [Pair(text, "") for text in ("  to be,  or\tnot ", "", "be " * 9000)]
    config = TokenizerConfig(type=request.param, vocab_size=300)
    return build_tokenizers(config, lines, TASKS["language_model"].corpus_kind).target


@given(text=st.text() | st.text("to be \n\t\r"))
def test_a_text_comes_back_whole_and_is_cut_as_its_lines_are(tokenizer, text):
    ids = tokenizer.encode(clean_running_text(text))
    assert tokenizer.decode(ids) == clean_running_text(text)
    lines = [
        [*tokenizer.encode(line), tokenizer.line_end_id]
        for line in clean_running_text(text).split("\n")
    ]
    assert [id_ for line in lines for id_ in line][:-1] == ids
