import pytest

from seq2rnn import UserError
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model
from seq2rnn.text.word_table import WordTable

LINE = "The small dog finds the tired horse."
RIGHT = "Das kleine hund findet das müde pferd."


def without(word):
    return lambda text: text.replace(f" {word}", "")


def best(translator, line, **options):
    return translator.search([line], **options)[0][0]


def test_a_whole_translation_lacks_nothing(careless):
    result = best(careless(), LINE)
    assert (result.text, result.missing, result.warnings) == (RIGHT, [], [])


@pytest.mark.parametrize("options", [{}, {"beam": 1}, {"n_best": 2}])
def test_a_word_that_is_lost_is_named_as_the_source_wrote_it(careless, options):
    result = best(careless(without("müde")), "The small dog finds the TIRED horse.", **options)
    assert (result.missing, result.warnings) == (["TIRED"], ["omission"])


def test_a_line_names_the_words_of_all_its_sentences(careless):
    assert best(careless(without("müde")), f"{LINE} {LINE}").missing == ["tired", "tired"]


def test_a_word_inside_a_compound_is_not_missing(careless):
    assert best(careless(lambda text: text.replace("müde p", "müdep")), LINE).missing == []


def test_a_word_that_comes_twice_needs_two_translations(careless):
    source = "The tired dog finds the tired horse."
    texts = ["Das müde hund findet das müde pferd.", "Das müde hund findet das pferd."]
    twice, once = careless().check.compare(source, texts)
    assert twice.omitted < once.omitted


def test_a_negation_is_missed_however_common_it_is(careless):
    table = careless().check.table
    for _ in range(8):
        table = table.merged(table)
    translator = careless(without("nicht"), word_table=table.as_stored())
    assert best(translator, "The dog sees not the horse.", beam=1).missing == ["not"]


@pytest.mark.parametrize(
    "worse", [without("kleine"), lambda x: x.replace("findet", "findet nicht")]
)
def test_the_result_that_says_what_the_source_says_beats_a_likelier_one(careless, worse):
    def change(text):
        return {worse(text): 0, text: -0.3}

    assert careless(change).translate([LINE]) == [RIGHT]
    assert careless(change, word_table="").translate([LINE]) == [worse(RIGHT)]
    assert [x.text for x in careless(change).search([LINE], n_best=2)[0]] == [worse(RIGHT), RIGHT]


def test_evaluate_counts_the_translations_that_lack_words(careless):
    lines, references = [LINE, "The dog sees the field."], [RIGHT, "Das hund sieht das feld."]
    scores = careless(without("müde")).evaluate(lines, references)
    assert scores.omissions == 1
    assert "lack words: 1" in str(scores)


def test_a_damaged_table_is_an_error(careless):
    stored = careless().profile.word_table
    with pytest.raises(UserError, match="damaged"):
        careless(word_table=stored[:200] + "AAAA" + stored[204:]).translate([LINE])


def test_a_table_that_was_made_with_another_tokenizer_is_an_error(careless):
    other = Tokenizer(learn_model([LINE, RIGHT], "bpe", 300, verbatim=False))
    with pytest.raises(UserError, match="damaged"):
        WordTable.from_stored(careless().profile.word_table, Tokenizers(other, other))
