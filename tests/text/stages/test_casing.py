import pytest


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("AN ASIAN MAN SEES THE TV.", "An Asian man sees the TV."),
        ("My Friend'S Horse Sees Anna.", "My friend's horse sees Anna."),
        ("THE DOG SEES ZORBLAT.", "The dog sees #."),
        ("The dog sees Zorblat Black and the Red ball.", "The dog sees # and the red ball."),
        ("Zorblat sees a NATO field.", "# sees a # field."),
        ("red ball", "red ball"),
        ('I see "The dog".', 'I see "The dog".'),
    ],
)
def test_words_get_the_case_that_the_model_knows_and_names_are_copied(seen, line, wanted):
    assert seen(line) == wanted


def test_capitals_come_back_except_in_spans(says):
    assert says("Die Straße \x01.", "THE DOG SEES {name}.").text == "DIE STRASSE {name}."


@pytest.mark.parametrize(
    ("language", "written", "wanted"),
    [("tr", "bir kırmızı", "BİR KIRMIZI"), ("el", "Ένα κόκκινο", "ΕΝΑ ΚΟΚΚΙΝΟ")],
)
def test_capitals_follow_the_languages_rules(stand_in, tokenizer, language, written, wanted):
    translator = stand_in(lambda ids: tokenizer.encode(written), target_language=language)
    assert translator.translate(["THE RED BALL"]) == [wanted]


@pytest.mark.parametrize(
    ("line", "written", "changes", "wanted"),
    [
        ("The red ball.", "ọnọdụ a.", {}, "Ọnọdụ a."),
        ("The red ball.", "iki top.", {"target_language": "tr"}, "İki top."),
        ("The red ball.", "iPhone rot.", {}, "iPhone rot."),
        ("{name} sees a field.", "sieht \x01 es.", {}, "sieht {name} es."),
        ("I see {name}.", "\x01 sehe ich.", {}, "{name} sehe ich."),
        ("red ball", "roter Ball", {}, "roter Ball"),
        ("The red ball?", "¿es roja?", {}, "¿Es roja?"),
        ("(The red ball.)", "der rote Ball.", {}, "(Der rote Ball.)"),
        ('"The red ball."', "„der rote Ball.“", {}, "„Der rote Ball.“"),
        ("'The red ball.'", "‚der rote Ball.‘", {}, "‚Der rote Ball.‘"),
        ('"A red ball."', '"\'n Rooi bal."', {}, '"\'n Rooi bal."'),
        ('I see "it".', "„it“ sehe ich.", {}, "„it“ sehe ich."),
        ('<i id="a">I see "it".</i>', "„it“ sehe ich.", {}, '<i id="a">„it“ sehe ich.</i>'),
        ('"The dog" sees "it".', "„it“ sieht „er“.", {}, "„it“ sieht „er“."),
        ('(The dog) sees "it".', "„it“ sieht (er).", {}, "„it“ sieht (er)."),
        ("{Name} sees a field.", "sieht \x01 es.", {}, "sieht {Name} es."),
        ("The red ball.", "l'URL rouge.", {}, "L'URL rouge."),
        ("<b>The red ball.</b>", "der Ball.", {}, "<b>Der Ball.</b>"),
        ("**The red ball.**", "der Ball.", {}, "**Der Ball.**"),
        ("😀 The red ball.", "der Ball.", {}, "😀 Der Ball."),
        ("&The red ball", "der Ball", {}, "&Der Ball"),
        ("The red ball.", "ένα.", {"target_language": "el"}, "Ένα."),
        ("THE RED BALL.", "ένα.", {"target_language": "el"}, "ΕΝΑ."),
        ("(red ball)", "(roter Ball)", {}, "(roter Ball)"),
        ("The red ball.", "ọnọdụ a.", {"keeps_capital": False}, "ọnọdụ a."),
    ],
)
def test_a_translation_starts_with_a_capital_if_its_source_does(
    stand_in, tokenizer, line, written, changes, wanted
):
    translator = stand_in(
        lambda ids: tokenizer.encode(written), **{"keeps_capital": True} | changes
    )
    assert translator.translate([line]) == [wanted]


def test_a_span_that_opens_the_translation_is_not_taken_for_its_first_letter(stand_in):
    translator = stand_in(keeps_capital=True)
    assert translator.translate(["Zorblat-like dogs see 3 cats."]) == [
        "Zorblat-like dogs see 3 cats."
    ]
