import pytest

from seq2rnn.files.documents.languages import language_tag, narrow
from seq2rnn.files.documents.units import Languages
from seq2rnn.text.languages import Direction


@pytest.mark.parametrize(
    ("language", "tag"), [("pt_BR", "pt-BR"), ("German", "de"), ("sr@latin", "sr-Latn")]
)
def test_a_language_is_declared_by_its_standard_tag(language, tag):
    assert language_tag(language) == tag


@pytest.mark.parametrize("declared", ["de_DE_formal", "de_FORM", "de-EN", "de_DE.UTF-8"])
def test_a_tag_may_be_invalid_after_its_language(declared):
    directions = [Direction("en", "fr"), Direction("en", "de")]
    assert narrow(directions, [Languages("en-EN", declared)], "a.po") == directions[1:]
