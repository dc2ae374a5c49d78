import pytest

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.parts import read_tagged

UNIVERSAL = "".join(
    line if line.startswith(("#", "\n")) else line.replace("|", "\t") + "\t_" * 5 + "\n"
    for line in [
        "# text = im Jahr 10 000\n",
        "1-2|im|_|_|_",
        "1|in|in|ADP|APPR",
        "2|dem|der|DET|ART",
        "2.1|war|sein|AUX|VA",
        "3|10 000|_|NUM|CARD",
        "\n\n",
        "1|#|#|SYM|XY",
    ]
)


@pytest.fixture
def tagged(tmp_path):
    def read(content, **settings):
        (tmp_path / "a.txt").write_text(content, encoding="utf-8")
        return list(read_tagged(Part(path=str(tmp_path / "a.txt"), **settings), ("und", "und")))

    return read


def test_conll_u_gives_words_only(tagged):
    assert tagged(UNIVERSAL) == [("in dem 10\xa0000", "ADP DET NUM"), ("#", "SYM")]


@pytest.mark.parametrize("columns", [(2, 5), ("FORM", "xpos")])
def test_another_column_can_be_the_tag(tagged, columns):
    assert [tags for _, tags in tagged(UNIVERSAL, columns=columns)] == ["APPR ART CARD", "XY"]


@pytest.mark.parametrize("gap", ["\t", " ", "  ", " _ ", "\t_\t"])
def test_other_forms_have_the_word_first_and_the_tag_last(tagged, gap):
    content = '-DOCSTART-|O\n\n# id = 1\n#|X\n"Ann|PER\n \nran|O'.replace("|", gap)
    assert tagged(content) == [('# "Ann', "X PER"), ("ran", "O")]


@pytest.mark.parametrize(
    ("content", "message"),
    [("a X\nb\n", "line 2: 1 columns"), ("a\nb\n", "two columns"), ("a X\nb c X", "line 2: 3")],
)
def test_a_line_of_another_width_is_refused(tagged, content, message):
    with pytest.raises(UserError, match=message):
        tagged(content)


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        ("0\tAnn\tPER\n1\tran\tO\n", {}),
        ("Word\tTag\nAnn\tPER\nran\tO\n", {}),
        ("kind text\nPER Ann\nO ran\n", {"columns": ("text", "kind")}),
        ("Ann ran\tPER O\n", {}),
        ("1\tAnn\t_\tPER" + "\t*" * 7 + "\n2\tran\t_\tO" + "\t*" * 7, {}),
    ],
)
def test_numbers_and_headers_are_no_words(tagged, content, settings):
    assert tagged(content, **settings) == [("Ann ran", "PER O")]


def test_a_choice_of_tags_after_a_number_is_left_to_the_user(tagged):
    with pytest.raises(UserError, match="`columns"):
        tagged("1\tAnn\tPER\tO\n")


def test_aligned_files_need_a_tag_for_each_word(tmp_path):
    (tmp_path / "words").write_text("a b\nc d\n")
    (tmp_path / "tags").write_text("X Y\nX\n")
    with pytest.raises(UserError, match="line 2: 2 words but 1 tags"):
        list(
            read_tagged(
                Part(source=str(tmp_path / "words"), target=str(tmp_path / "tags")), ("und", "und")
            )
        )
