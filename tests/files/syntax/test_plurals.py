import gettext

from babel import Locale, UnknownLocaleError

from seq2rnn.files.syntax import plurals


def test_the_plural_rules_divide_numbers_as_unicodes_do():
    differing = set()
    for language in " ".join(plurals.RULES.values()).split():
        form = gettext.c2py(plurals.usual_header(language).split("plural=")[1].rstrip(";"))
        try:
            category = Locale.parse({"pt": "pt-PT"}.get(language, language), sep="-").plural_form
        except UnknownLocaleError:
            continue
        pairs = {(form(n), category(n)) for n in range(130)}
        if not len(pairs) == len(dict(pairs)) == len({name for _, name in pairs}):
            differing.add(language)
    # In these, catalogues keep to an older rule of gettext's, or CLDR has none.
    assert differing <= {"fil", "he", "lv", "mt", "oc", "tl", "vi"}
