import pytest

from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.segment import Pair

RESPELLS = {"respells_openings": True, "keeps_capital": True}


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("Cats follow the dog.", "cats follow the dog."),
        ("CATS SEES THE DOG.", "cats sees the dog."),
        ("<b>Cats</b> follow the dog.", "cats follow the dog."),
        ('The dog sees "cats" (two).', 'The dog sees " cats" ( two).'),
        ('The dog(s) sees "%s".', 'The dog(s) sees "#".'),
        ("Anna sees the dog.", "Anna sees the dog."),
        ("TV sees the dog.", "TV sees the dog."),
        ("Zorblat sees the dog.", "# sees the dog."),
    ],
)
def test_a_word_reads_the_same_wherever_it_stands(seen, line, read):
    assert seen(line, RESPELLS) == read


def test_a_model_that_was_trained_without_the_stage_reads_as_it_did(seen):
    assert seen('Cats see "dogs".') == 'Cats see "dogs".'


def test_markup_inside_a_quotation_keeps_its_word(stand_in, tokenizer):
    def answer(ids):
        return tokenizer.encode(tokenizer.decode(ids).replace('" c', '"c'))

    line = 'Dogs see "<b>cats</b>" too.'
    assert stand_in(answer, **RESPELLS).translate([line]) == [line]


@pytest.mark.parametrize(
    ("source", "target", "learned"),
    [
        ("Cats follow.", "Dogs follow.", "dogs follow."),
        ("The dog follows.", "Dogs follow.", "Dogs follow."),
        ("Cats follow.", "Anna follows.", "Anna follows."),
        ("cats follow", "Dogs follow", "Dogs follow"),
        ("%s follows.", "Dogs follow %s.", "Dogs follow \x01."),
        ("Cats follow.", '"Dogs" follow.', '"Dogs" follow.'),
    ],
)
def test_a_target_loses_only_a_capital_that_comes_back(
    stand_in, tokenizer, source, target, learned
):
    translator = stand_in(lambda ids: tokenizer.encode(learned), **RESPELLS)
    assert prepare_pair(translator.pipeline, Pair(source, target)).target == learned
    assert translator.translate([source]) == [target]


def test_some_pairs_stay_as_they_are_written_for_an_export_of_ids(stand_in):
    pair = Pair('Cats see "dogs".', 'Dogs see "cats".')
    assert prepare_pair(stand_in(**RESPELLS).pipeline, pair, only_code=True) == pair
