import gettext

import polib
import pytest

from seq2rnn import Seq2RnnWarning, UserError

HEADER = r"""# A comment on the catalogue.
msgid ""
msgstr ""
"Language: es\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
TEMPLATE = r"""#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: PACKAGE VERSION\n"
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#, c-format
msgid "One dog runs."
msgid_plural "The %d dogs."
msgstr[0] ""
msgstr[1] ""
"""
FINISHED = r"""#: a.c:1   b.c:2
msgid "A cat"
msgstr "Un "
"minino"

#, fuzzy
#| msgid "A red book"
msgid "A book"
msgstr "Un libro rojo"

msgid "translator-credits"
msgstr ""

#~ msgid "A park"
#~ msgstr ""

"""


@pytest.fixture
def compiled(program):
    """The catalogue as a program gets it, once gettext's checker has passed it."""

    def run(path):
        program("msgfmt", "-c", "--use-fuzzy", "-o", path.with_suffix(".mo"), path)
        with path.with_suffix(".mo").open("rb") as file:
            return gettext.GNUTranslations(file)

    return run


def entry(msgid, flag="c-format"):
    return f'{HEADER}#, {flag}\nmsgid "{polib.escape(msgid)}"\nmsgstr ""\n'


def test_only_untranslated_entries_are_filled_and_they_are_fuzzy(translate, compiled):
    new = '#. For translators.\n#: a.c:7\n{}msgctxt "the menu"\nmsgid "The dog"\nmsgstr "{}"\n'
    result = translate("a.po", HEADER + FINISHED + new.format("", ""))
    assert result.read_text() == HEADER + FINISHED + new.format("#, fuzzy\n", "El perro")
    assert compiled(result).pgettext("the menu", "The dog") == "El perro"


def test_a_finished_catalogue_stays_as_it_is(translated):
    assert translated("a.po", HEADER + FINISHED) == HEADER + FINISHED


@pytest.mark.parametrize(
    ("flag", "source", "expected"),
    [
        ("c-format", '\n%s sees "the" 50%% \\ dog.\n', '\n%s ve "el" 50%% \\ perro.\n'),
        ("c-format", "  -d\tthe dog\n  -c\tthe cat", "  -d\tel perro\n  -c\tel gato"),
        ("python-format", "%(the)s sees <b>a red dog</b>", "%(the)s ve <b>un perro rojo</b>"),
        ("python-brace-format", "{dog} sees a {cat!r}", "{dog} ve un {cat!r}"),
        ("c-format", "%s: a dog|cat", "%s: un dog|cat"),
        ("java-format", "the dog''s '{' sees {0}", "el perro''s '{' ve {0}"),
        ("no-c-format", "the dog sees a cat " * 9, "el perro ve un gato " * 9),
    ],
)
def test_placeholders_and_layout_pass_the_checker(translate, compiled, flag, source, expected):
    result = translate("a.po", entry(source, flag))
    assert compiled(result).gettext(source) == expected
    assert polib.pofile(result)[0].flags == ["fuzzy", flag]


@pytest.mark.parametrize("approved", ["l'image d'{0}", "l''image d''{0}"])
def test_java_gets_every_apostrophe_twice(translate, compiled, approved):
    result = translate("a.po", entry("a {0}", "java-format"), memory={"a {0}": approved})
    assert compiled(result).gettext("a {0}") == "l''image d''{0}"


def test_a_macro_of_c_is_a_placeholder(translate, compiled):
    compiled(result := translate("a.po", entry("the %<PRIu64> dogs")))
    assert polib.pofile(result)[0].msgstr == "el %<PRIu64> perros"


def test_a_sentence_that_is_wrapped_is_translated_whole(translate, compiled):
    source = "The dog runs in the park and it sees a cat and a red\nbook in the park.\n"
    expected = "El perro corre en el parque y it ve un gato y un libro\nrojo en el parque.\n"
    assert compiled(translate("a.po", entry(source))).gettext(source) == expected


def test_a_translation_that_would_break_a_format_string_is_not_used(translate, compiled):
    result = translate("a.po", entry("the dog %d"), memory={"the dog %d": "el perro %s"})
    assert compiled(result).gettext("the dog %d") == "the dog %d"


@pytest.mark.parametrize(
    ("language", "forms", "singulars"),
    [("es", 2, [1]), ("pt_BR", 2, [0, 1]), ("ja", 1, []), ("ru", 3, []), ("ar", 6, [1])],
)
def test_a_template_gets_the_languages_plurals(
    translate, compiled, model, language, forms, singulars
):
    result = translate("a.pot", TEMPLATE, model(target_language=language))
    catalogue = compiled(result)
    assert catalogue.info()["language"] == language
    assert len(polib.pofile(result)[0].msgstr_plural) == forms
    for number in range(30):
        expected = "Uno perro corre." if number in singulars else "El %d perros."
        assert catalogue.ngettext("One dog runs.", "", number) == expected


def test_unknown_plurals_get_two_forms_and_a_warning(translate, compiled, model):
    with pytest.warns(Seq2RnnWarning, match="Check Plural-Forms"):
        result = translate("a.pot", TEMPLATE, model(target_language="hch"))
    assert compiled(result).ngettext("One dog runs.", "", 2) == "El %d perros."


def test_a_catalogue_without_a_header_gets_one(translate, compiled):
    result = translate("a.po", 'msgid "the dog é"\nmsgstr ""')
    assert compiled(result).gettext("the dog é") == "el perro é"


@pytest.mark.parametrize(
    ("charset", "encoding", "line_end"),
    [("ISO-8859-1", "latin-1", "\n"), ("UTF-8", "utf-8-sig", "\r\n"), ("UTF-8", "utf-16", "\n")],
)
def test_the_result_is_utf8_and_says_so(translate, compiled, charset, encoding, line_end):
    text = entry("the café").replace("UTF-8", charset).replace("\n", line_end)
    result = translate("a.po", text.encode(encoding))
    assert compiled(result).gettext("the café") == "el café"
    assert result.read_bytes().count(b"\n") == result.read_bytes().count(line_end.encode())


def test_a_memory_gives_a_message_of_several_lines_whole(translate, compiled):
    memory = {"The dog.\nThe cat.": "Dos animales.\nJuntos."}
    result = translate("a.po", entry("The dog.\nThe cat.\n"), memory=memory)
    assert compiled(result).gettext("The dog.\nThe cat.\n") == "Dos animales.\nJuntos.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + 'msgid "The dog\nmsgstr ""\n', "line 8: .* missing quote"),
        (HEADER + 'msgid "The dog"\n', "line 8: the entry is cut off"),
        (HEADER + 'msgid "a"\nmsgid_plural "b"\nmsgstr ""\n', "line 8: .* out of order"),
        ("", "has no msgid"),
        (entry("a").replace(": es", ": fr"), "into 'fr', but the model translates en to es"),
    ],
)
def test_what_cannot_be_translated_is_refused(translate, text, message):
    with pytest.raises(UserError, match=message):
        translate("a.po", text)


def test_another_script_is_another_language_but_another_region_is_not(translated, model):
    assert "el perro" in translated("a.po", entry("the dog").replace(": es", ": es_MX"))
    with pytest.raises(UserError, match="zh_TW"):
        translated("a.po", entry("a").replace(": es", ": zh_TW"), model(target_language="zh-CN"))


def test_a_real_catalogue_passes_the_checker(translate, compiled, model, public_data):
    path = public_data("catalogues") / "train/django/contrib/admin/locale/de/LC_MESSAGES/django.po"
    catalogue = polib.pofile(path)
    for message in catalogue:
        message.msgstr, message.msgstr_plural = "", dict.fromkeys(message.msgstr_plural, "")
    backwards = model(lambda text: " ".join(text.split()[::-1]), target_language="de")
    result = translate("a.po", str(catalogue), backwards)
    assert len(polib.pofile(result).fuzzy_entries()) == len(catalogue)
    assert compiled(result).gettext("Delete selected %(verbose_name_plural)s").startswith("%(")
