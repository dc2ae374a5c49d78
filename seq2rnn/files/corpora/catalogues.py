"""gettext catalogues, as text or compiled, read as two columns: `msgid` and `msgstr`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from seq2rnn.files.corpora.access_keys import without_access_keys
from seq2rnn.files.corpora.sides import Columns, OtherLanguagesError, Sides
from seq2rnn.files.encodings import decode
from seq2rnn.files.loaded import LINE_END, LoadedFile, Text
from seq2rnn.files.opening import File
from seq2rnn.files.syntax import mo, plurals, po
from seq2rnn.text.languages import names_language
from seq2rnn.text.patterns import CODE
from seq2rnn.text.segment import NumberedPair, Pair

ENDINGS = (".po", *mo.ENDINGS)
MAX_MEGABYTES = 150

_COLUMNS = ("msgid", "msgstr")
_CODE = re.compile(CODE, re.ASCII)


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    """The pairs have no access keys. A memory also gets each message as it is written."""
    entries = _numbered_entries(file, encoding)
    header = _header(entry for _, entry in entries)
    language = po.header_field(header, "Language") or _language_of_folder(file, sides)
    source, target = _columns(file.name, language, sides)
    labels: tuple[list[str], ...] = [], [language]  # Only the language of `msgstr` is stated.
    sides.check_scripts(file.name, labels[source], labels[target])
    forms = plurals.parse(po.header_field(header, "Plural-Forms"))
    usual = plurals.parse(plurals.usual_header(language) or "")
    rows: list[tuple[int, Pair]] = []
    for number, entry in entries:
        if entry.strings["msgid"] not in ("", *po.CREDITS) and "fuzzy" not in entry.all_flags:
            fits_usual = usual and usual.number == len(entry.translations)
            found = _rows(entry, forms or (usual if fits_usual else None))
            rows += [(number, Pair(*row)) for row in found if all(row)]
    written = {row[source] for _, row in rows}
    for number, row in rows:
        plain = without_access_keys(row)
        if sides.is_resource:
            yield NumberedPair.at(number, row[source], row[target])
        if not (sides.is_resource and plain[source] in written):
            yield NumberedPair.at(number, plain[source], plain[target])


def language_of(file: File, encoding: str | None) -> str:
    """The header's `Language`, or else what the path says, as in `de.po` or `de/LC_MESSAGES`."""
    if file.suffix in mo.ENDINGS:
        header = _header(mo.entries(LoadedFile.read(file, encoding, MAX_MEGABYTES)))
    else:
        start = next(decode(file, encoding, po.DECLARATION))
        header = "".join(re.findall(r'"(Language: *[^\s"\\]+)', start)[:1])
    return po.header_field(header, "Language") or language_in_path(file.name)


def language_in_path(path: str) -> str:
    found = re.search(r"([^/\\]+)(?:[/\\]LC_[A-Z]+[/\\].*|\.(?:po|g?mo))$", path)
    return found[1] if found else ""


def _numbered_entries(file: File, encoding: str | None) -> list[tuple[int, po.Entry]]:
    """Each entry with its line, or with its place in a compiled catalogue."""
    loaded = LoadedFile.read(file, encoding, MAX_MEGABYTES)
    if file.suffix in mo.ENDINGS:
        return list(enumerate(mo.entries(loaded), 1))
    catalogue, numbered, line, offset = Text(loaded, po.DECLARATION), [], 1, 0
    for entry in po.entries(catalogue):
        line += len(LINE_END.findall(catalogue.text, offset, entry.start))
        offset = entry.start
        numbered.append((line, entry))
    return numbered


def _header(entries: Iterable[po.Entry]) -> str:
    return next((x.translations[0] for x in entries if not x.strings["msgid"]), "")


def _language_of_folder(file: File, sides: Sides) -> str:
    """A catalogue that states no language is the source's if it lies in that language's folder."""
    language = language_in_path(file.name)
    is_installed = Path(file.name).parent.name.startswith("LC_")
    is_source = sides.languages and names_language(language, sides.languages[0])
    return language if is_installed and is_source and not names_language(language, "en") else ""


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


def _rows(entry: po.Entry, forms: plurals.PluralForms | None) -> Iterator[tuple[str, str]]:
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
