import pytest


@pytest.mark.parametrize(
    "code",
    [
        "3 tsp",
        "2.5 Nm",
        "1 tbsp",
        "9 mmHg",
        "utf-8",
        "src/dog/cat",
        "*args",
        "_dog",
        "dog_",
        "~dog~",
        "localhost:80",
        "$5/mo",
        "img/png",
        '27"',
        "-dog",
        "Okonkwo/Ibe",
        "List<String>",
        ">=3,<4",
    ],
)
def test_a_code_or_a_unit_that_looks_like_a_word_is_copied(stand_in, seen, code):
    line = f"The dog sees {code} too."
    assert seen(line) == "The dog sees # too."
    assert stand_in().translate([line]) == [line]


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("3 dogs", "# dogs"),
        ("3 yaks", "# yaks"),
        ("3 or 4", "# or #"),
        ("3 p.m.", "# p.m."),
        ("dog-8", "dog-#"),
        ("_dog_", "dog"),
        ("dog/yak", "dog#yak"),
        ('"ball 7"', '"ball #"'),
    ],
)
def test_a_known_word_or_one_unlike_a_unit_is_translated(seen, words, read):
    assert seen(f"The dog sees {words} too.") == f"The dog sees {read} too."


def test_outside_english_a_known_word_after_a_dash_is_no_option(seen):
    line = "The dog -sees the cat- and -xzf too."
    assert seen(line, {"source_language": "es"}) == "The dog -sees the cat- and # too."
