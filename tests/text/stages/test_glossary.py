import pytest

from seq2rnn.text.segment import Mark, Pair, Segment
from seq2rnn.text.stages.casing import capitalise
from seq2rnn.text.stages.glossary import Glossary, count_term, substitute_terms
from seq2rnn.text.stages.resources import Resources
from seq2rnn.text.stages.spans import Match, Span

TERMS = {
    "page": "Seite",
    "home page": "Startseite",
    "C++": "C++",
    "密码": "password",
    "사과": "apple",
}
TERMS |= {"user's file": "Nutzerdatei", "straße": "street"}
GLOSSARY = Resources(Glossary(map(Pair, TERMS, TERMS.values())))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("A Page, pages, a rampage.", {"Page": "Seite"}),
        ("The home\xa0page in C++.", {"home\xa0page": "Startseite", "C++": "C++"}),
        ("THE PAGE OF STRASSE", {"PAGE": "SEITE", "STRASSE": "STREET"}),
        ("请输入密码。", {"密码": "password"}),
        ("사과를 먹다", {"사과": "apple"}),
        ("A user’s ﬁle", {"user’s ﬁle": "Nutzerdatei"}),
    ],
)
def test_terms_match_whole_words_in_any_case_and_the_longest_first(text, found):
    assert {text[a:b]: span.text for a, b, span in GLOSSARY.find_terms(text, [], bool)} == found


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("An apple from Apple.", ["Apfel", "Apple"]),
        ("Come with us to the US.", ["USA"]),
        ("Us and them, pins and PINs", ["PINs"]),
        ("CONTACT US", []),
        ("SAVE PDF", ["PDF-Datei"]),
        ("US", ["USA"]),
        ("An invoice", ["RECHNUNG"]),
    ],
)
def test_the_exact_case_wins_and_an_abbreviation_is_no_common_word(text, terms):
    entries = {"US": "USA", "Apple": "Apple", "apple": "Apfel", "PDF": "PDF-Datei"}
    entries |= {"PINs": "PINs", "INVOICE": "RECHNUNG"}
    found = Glossary(map(Pair, entries, entries.values())).find(text, {"us", "save"}.__contains__)
    assert [match.span.text for match in found] == terms


def test_a_term_inside_a_placeholder_is_no_term():
    assert GLOSSARY.find_terms("{page}", [Match(0, 6, Span("{page}"))], bool) == []


def test_a_term_may_have_an_ending_but_not_a_beginning():
    assert count_term("Nutzer", "Der NUTZER, des Nutzers, ein Benutzer") == 2
    assert count_term("密码", "请输入密码") == 1
    assert count_term("Art", "Die Art, zwei Arten, ein Artikel") == 2


def test_a_negation_is_another_word():
    found = Glossary([Pair("can", "Dose")]).find("I can’t find the can's lid.", bool)
    assert [match.start for match in found] == [17]


def test_a_term_takes_the_place_of_the_models_own_word(says):
    result = says("a field sees The dog.", "The dog sees a field.", glossary={"dog": "Hund"})
    assert (result.text, result.warnings, result.terms) == ("a field sees The Hund.", [], ["Hund"])


def test_a_term_that_the_model_has_no_word_for_becomes_a_span(stand_in, tokenizer):
    [dog] = tokenizer.encode("dog")
    translator = stand_in(lambda ids: [id_ for id_ in ids if id_ != dog])
    line = "A black dog sees a field."
    assert translator.translate([line], glossary={"dog": "Hund"}) == ["A black Hund sees a field."]


def test_a_term_that_the_model_uses_by_itself_keeps_its_ending(says):
    assert (
        says("Des Hundes Ball.", "The dog ball.", glossary={"dog": "Hund"}).text
        == "Des Hundes Ball."
    )


@pytest.mark.parametrize("options", [{}, {"n_best": 2}])
def test_a_term_alone_gets_the_sources_capital(says, options):
    assert says("x", "Page", glossary={"page": "pagina"}, **options).text == "Pagina"


@pytest.mark.parametrize(
    ("line", "term", "language", "wanted"),
    [
        ('"Page"', "pagina", "it", '"Pagina"'),
        ("The page?", "página", "es", "¿Página?"),
        ("Page", "içerik", "tr", "İçerik"),
        ("Page", "გვერდი", "ka", "გვერდი"),
        ("PAGE", "içerik", "tr", "İÇERİK"),
        ("PAGE", "σελίδα", "el", "ΣΕΛΙΔΑ"),
        ("&Page", "pagina", "it", "&Pagina"),
        ("_Page", "pagina", "it", "_Pagina"),
        ("<b>Page</b>", "pagina", "it", "<b>Pagina</b>"),
        ("**Page**", "pagina", "it", "**Pagina**"),
        ("<b>page</b>", "pagina", "it", "<b>pagina</b>"),
        ("%B page", "pagina", "it", "%B pagina"),
    ],
)
def test_a_term_gets_its_languages_capital_after_an_opening_mark_too(
    stand_in, tokenizer, line, term, language, wanted
):
    translator = stand_in(lambda ids: tokenizer.encode("¿\x01?"), target_language=language)
    assert translator.translate([line], glossary={"page": term}) == [wanted]


@pytest.mark.parametrize(
    ("line", "output", "term", "language", "wanted"),
    [
        ("Dog sees a field.", "dog sees a field.", "içerik", "tr", "İçerik sees a field."),
        ("Dog sees a field.", "dog sees a field.", "ძაღლი", "ka", "ძაღლი sees a field."),
        ("Dog sees a field?", "¿dog sees a field?", "perro", "es", "¿Perro sees a field?"),
        ("Dog sees a field.", "dog sees a field.", "iPhone", "de", "iPhone sees a field."),
        ("dog sees a field", "dog sees a field", "perro", "es", "perro sees a field"),
    ],
)
def test_a_term_in_place_of_the_first_word_gets_its_languages_capital(
    line, output, term, language, wanted
):
    start = output.index("dog")
    translation = Segment(output, terms=(Mark(start, start + len("dog"), term),), ids=[1])
    assert capitalise(substitute_terms(translation), line, language).text == wanted


@pytest.mark.parametrize(
    ("text", "term", "count"),
    [
        ("افتح والملف", "ملف", 1),
        ("פתח את הקובץ", "קובץ", 1),
        ("a _page_", "page", 1),
        ("سملف", "ملف", 0),
    ],
)
def test_a_word_with_a_proclitic_or_emphasis_has_the_term(text, term, count):
    found = Glossary([Pair(term, "x")]).find(text, bool)
    assert [text[start:end] for start, end, _ in found] == [term] * count
    assert count_term(term, text) == count
