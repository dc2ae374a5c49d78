"""gettext catalogues, read as two columns: `msgid` and `msgstr`."""

import re
from collections.abc import Iterator

from seq2rnn.files.corpora.sides import Columns, OtherLanguagesError, Sides
from seq2rnn.files.encodings import decode
from seq2rnn.files.loaded import LINE_END, LoadedFile, Text
from seq2rnn.files.opening import File
from seq2rnn.files.syntax import plurals
from seq2rnn.files.syntax.po import CREDITS, DECLARATION, Entry, entries, header_field
from seq2rnn.text.languages import names_language
from seq2rnn.text.patterns import CODE
from seq2rnn.text.segment import NumberedPair, Pair

MAX_MEGABYTES = 150

_COLUMNS = ("msgid", "msgstr")
_CODE = re.compile(CODE, re.ASCII)


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    catalogue = Text(LoadedFile.read(file, encoding, MAX_MEGABYTES), DECLARATION)
    found = list(entries(catalogue))
    header = next((x.translations[0] for x in found if not x.strings["msgid"]), "")
    language, line, offset = header_field(header, "Language"), 1, 0
    source, target = _columns(file.name, language, sides)
    labels: tuple[list[str], ...] = [], [language]  # Only the language of `msgstr` is stated.
    sides.check_scripts(file.name, labels[source], labels[target])
    forms = plurals.parse(header_field(header, "Plural-Forms"))
    usual = plurals.parse(plurals.usual_header(language) or "")
    for entry in found:
        line += len(LINE_END.findall(catalogue.text, offset, entry.start))
        offset = entry.start
        if entry.strings["msgid"] not in ("", *CREDITS) and "fuzzy" not in entry.all_flags:
            fits_usual = usual and usual.number == len(entry.translations)
            for row in filter(all, _rows(entry, forms or (usual if fits_usual else None))):
                yield NumberedPair.at(line, row[source], row[target])


def language_of(file: File, encoding: str | None) -> str:
    """The header's `Language`, or else what the path says, as in `de.po` or `de/LC_MESSAGES`."""
    start = next(decode(file, encoding, DECLARATION))
    stated = re.search(r'"Language: *([^\s"\\]+)', start)
    if stated and stated[1] != "LANGUAGE":
        return stated[1]
    in_path = re.search(r"([^/\\]+)(?:[/\\]LC_MESSAGES[/\\].*|\.po)$", file.name)
    return in_path[1] if in_path else ""


def _columns(name: str, language: str, sides: Sides) -> Columns:
    """Chooses the direction by the header's `Language`, which is the language of `msgstr`."""
    code = re.split("[.@]", language)[0]
    if sides.columns:
        if columns := sides.find(_COLUMNS):
            return columns
    elif not (language and sides.languages) or names_language(code, sides.languages[1]):
        return 0, 1
    elif names_language(code, sides.languages[0]):
        return 1, 0
    problem = f"Its language is {language!r}, and its columns are"
    raise sides.ambiguity_error(name, problem, _COLUMNS, OtherLanguagesError)


def _rows(entry: Entry, forms: plurals.PluralForms | None) -> Iterator[tuple[str, str]]:
    """A form that only a few other numbers take, such as a dual, translates neither msgid."""
    one, many = entry.strings["msgid"], entry.strings.get("msgid_plural")
    if many is None:
        yield one, entry.translations[0]
        return
    count = len(entry.translations)
    forms = forms or plurals.PluralForms(count, 0, count == 1, range(1, count) or [0])
    texts = [entry.strings.get(f"msgstr[{number}]", "") for number in range(forms.number)]
    singular = texts[forms.singular]
    has_same_codes = len(_CODE.findall(one)) == len(_CODE.findall(singular))
    if forms.number > 1 and (has_same_codes or not forms.singular_is_shared):
        yield one, singular
    yield from ((many, texts[number]) for number in forms.plurals)
