import pytest

from seq2rnn.errors import UserError


@pytest.mark.parametrize(
    "line",
    [
        '{"translation": {"de": "Hund", "en": "dog"}, "source": "web", "id": 7}',
        '{"German": "Hund", "English": "dog", "tags": ["pets"]}',
        '{"en": {"text": "dog"}, "de": {"text": "Hund"}}',
        '{"src": "dog", "tgt": "Hund"}',
    ],
)
def test_keys_may_be_flat_or_nested(read, line):
    assert read("a.jsonl", f"{line}\n\n{line}") == [("dog", "Hund")] * 2


def test_an_id_is_not_indonesian(read):
    line = '{"id": "7", "translation": {"en": "dog", "id": "anjing"}}'
    assert read("a.jsonl", line, ("en", "id")) == [("dog", "anjing")]


def test_numbers_are_text_and_what_is_missing_is_empty(read):
    content = '{"en": 1.50, "de": null}\n{"de": "Hund"}\n'
    assert read("a.jsonl", content) == [("1.50", ""), ("", "Hund")]


@pytest.mark.parametrize("columns", [("q", "a.b"), (1, 2)])
def test_other_keys_are_listed_and_columns_settle_it(read, columns):
    content = '{"q": "dog", "a": {"b": "Hund"}}\n{"a": {"b": "Katze"}, "q": "cat"}'
    with pytest.raises(UserError, match=r"'q', 'a\.b'"):
        read("a.jsonl", content)
    assert read("a.jsonl", content, columns=columns) == [("dog", "Hund"), ("cat", "Katze")]


@pytest.mark.parametrize(
    "line",
    [
        '{"en": "cut',
        '{"en": "a", "de": false}',
        '["a", "b"]',
        '{"en": ["a"], "de": "b"}',
        pytest.param("[" * 9999, id="deep"),
    ],
)
def test_a_bad_line_is_named(read, line):
    with pytest.raises(UserError, match=r"a\.jsonl, line 2: "):
        read("a.jsonl", '{"en": "a", "de": "b"}\n' + line)
