import pytest

from seq2rnn.files.documents.languages import language_tag


@pytest.mark.parametrize(
    ("language", "tag"), [("pt_BR", "pt-BR"), ("German", "de"), ("sr@latin", "sr-Latn")]
)
def test_a_language_is_declared_by_its_standard_tag(language, tag):
    assert language_tag(language) == tag
