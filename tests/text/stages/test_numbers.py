import pytest
from babel import Locale

from seq2rnn.text.stages.numbers import CLDR_SEPARATORS


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("I see 1,500 dogs and -$1,250,000.75.", "I see 1.500 dogs and -$1.250.000,75."),
        ("I see 500–1,000.5 m² too.", "I see 500–1.000,5 m² too."),
        ("1,500.25", "1.500,25"),
        ("<b>1,500 kg</b>", "<b>1.500 kg</b>"),
    ],
)
def test_grouped_digits_get_the_targets_separators(stand_in, line, text):
    assert stand_in(target_language="de").translate([line]) == [text]


@pytest.mark.parametrize(
    "code", ["2.5", "3.141", "1.2.300", "10:30", "1,5", "0,500", "1,5000", "A-1,500", "a.org/1,500"]
)
def test_what_may_be_a_version_a_time_or_a_code_stays(stand_in, code):
    assert stand_in(target_language="de").translate([f"I see {code}."]) == [f"I see {code}."]


def test_an_address_is_no_number_where_dots_group_digits(stand_in):
    [text] = stand_in(source_language="de").translate(["I see 1.500,5 and 192.168.100.200."])
    assert text == "I see 1,500.5 and 192.168.100.200."


@pytest.mark.parametrize(
    ("changes", "number"),
    [
        ({"target_language": "de_CH"}, "1'500.5"),
        ({"target_language": "de", "copying": {"separators": ("", " ,")}}, "1 500,5"),
        ({"target_language": "de", "copying": {"keep": ["1,500"]}}, "1,500.5"),
        ({"target_language": "hch"}, "1,500.5"),
    ],
)
def test_the_region_the_corpus_and_the_user_have_their_say(stand_in, changes, number):
    assert stand_in(**changes).translate(["I see 1,500.5."]) == [f"I see {number}."]


def test_a_number_that_is_filled_into_an_approved_translation_is_localised(stand_in):
    translator, memory = stand_in(target_language="de"), {"I see 12 dogs.": "Da sind 12."}
    assert translator.translate(["I see 2,500 dogs."], memory=memory) == ["Da sind 2.500."]


def test_a_number_to_keep_stays(stand_in):
    assert stand_in(target_language="de").translate(["I see 1,500."], keep="1,5") == [
        "I see 1,500."
    ]


def test_the_table_is_cldrs():
    for separators, languages in CLDR_SEPARATORS.items():
        for language in languages.split():
            symbols = Locale.parse(language, sep="-").number_symbols["latn"]
            assert symbols["group"] + symbols["decimal"] == separators, language


@pytest.mark.parametrize("number", ["38,000", "38\u00a0000"])
def test_the_languages_usual_groups_count_beside_those_of_the_corpus(stand_in, number):
    translator = stand_in(copying={"separators": (" .", ".,")})
    assert translator.translate([f"I see {number} dogs."]) == ["I see 38.000 dogs."]
