"""gettext catalogues and templates. Untranslated entries are filled, and marked fuzzy."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from seq2rnn.errors import UserError
from seq2rnn.files.documents.dialects import JAVA, Dialect
from seq2rnn.files.documents.message import message_unit, placeholders
from seq2rnn.files.documents.units import Document, Languages, Unit, render
from seq2rnn.files.loaded import LoadedFile, Text
from seq2rnn.files.syntax import plurals
from seq2rnn.files.syntax.po import CREDITS, DECLARATION, Entry, entries, header_field, statement
from seq2rnn.messages import log
from seq2rnn.text.placeholders import directives, may_move
from seq2rnn.text.segment import Edit, edited


def read(source: LoadedFile) -> Document:
    file = Text(source, DECLARATION)
    found = list(entries(file))
    if not (found or "#~" in file.text):
        raise UserError(f"{source.name} has no msgid, so it is no gettext catalogue.")
    header = next((x for x in found if not x.strings["msgid"] and "msgctxt" not in x.strings), None)
    fields = header.translations[0] if header else ""
    empty = [(entry, list(_units(entry))) for entry in found if _is_untranslated(entry)]

    def write(languages: Languages) -> bytes:
        if not empty:
            return source.data
        new_fields = _completed(fields, languages.target, found, source.name)
        forms = plurals.parse(header_field(new_fields, "Plural-Forms") or plurals.DEFAULT)
        edits = [edit for entry, units in empty for edit in _fill(entry, units, forms, file)]
        if new_fields != fields:
            edits.insert(0, _header_edit(header, new_fields, file.line_end))
        return file.encode(edited(file.text, edits), keeps_mark=False)  # gettext refuses one.

    declared = Languages(
        header_field(fields, "X-Source-Language"), header_field(fields, "Language")
    )
    holds_work = any(any(entry.translations) for entry in found if entry is not header)
    return Document([unit for _, units in empty for unit in units], write, [declared], holds_work)


def _is_untranslated(entry: Entry) -> bool:
    return entry.strings["msgid"] not in ("", *CREDITS) and not any(entry.translations)


def _units(entry: Entry) -> Iterator[Unit]:
    dialect = JAVA if "java-format" in entry.all_flags else Dialect()
    for keyword in ("msgid", "msgid_plural"):
        if (text := entry.strings.get(keyword)) is not None:
            yield message_unit(text, text, dialect, str, partial(_syntax, entry))


def _directives(entry: Entry, text: str) -> list[str]:
    """What `msgfmt` compares, in an entry that is flagged as a format string."""
    flags = (x for x in entry.all_flags if x.endswith("-format") and not x.startswith("no-"))
    names = (flag.removesuffix("-format").removeprefix("possible-") for flag in flags)
    return [x for name in names for x in directives(text, name)]


def _syntax(entry: Entry, text: str) -> object:
    found = [x for x in _directives(entry, text) if x != "%%"]
    return placeholders(text), Counter(found), [x for x in found if not may_move(x)]


def _fill(
    entry: Entry, units: list[Unit], forms: plurals.PluralForms | None, file: Text
) -> Iterator[Edit]:
    line_end, wrap = file.line_end, "no-wrap" not in entry.all_flags
    texts = {"msgstr": render(units[:1])}
    if len(units) > 1 and forms:
        singular = forms.singular if _singular_fits(entry, forms) else None
        texts = {f"msgstr[{n}]": render([units[n != singular]]) for n in range(forms.number)}
    statements = (statement(keyword, text, line_end, wrap) for keyword, text in texts.items())
    yield Edit(entry.msgstr_start, entry.end, line_end.join(statements))
    yield from mark_fuzzy(entry, line_end)
    match, has_previous = units[0].match, file.text.startswith("#|", entry.start)
    if match and match.source != entry.strings["msgid"] and not has_previous:
        # As msgmerge does, this names the source whose translation was the starting point.
        lines = statement("msgid", match.source, "\n", wrap).split("\n")
        yield Edit(entry.start, entry.start, "".join(f"#| {line}{line_end}" for line in lines))


def mark_fuzzy(entry: Entry, line_end: str) -> Iterator[Edit]:
    if not entry.flags:
        yield Edit(entry.start, entry.start, f"#, fuzzy{line_end}")
    elif "fuzzy" not in entry.all_flags:
        start = entry.flags.start("comment") + len("#,")
        yield Edit(start, start, " fuzzy," if entry.flags["comment"][2:].strip() else " fuzzy")


def _singular_fits(entry: Entry, forms: plurals.PluralForms) -> bool:
    """The words "one file" cannot stand for 21 files. Each form gets the plural's arguments."""
    one, many = (
        {*_directives(entry, text), *placeholders(text)}
        for text in (entry.strings["msgid"], entry.strings["msgid_plural"])
    )
    return forms.number > 1 and (one == many if forms.singular_is_shared else one <= many)


def _completed(fields: str, language: str, found: list[Entry], name: str) -> str:
    """The header with the language, the encoding and the plural forms that a template lacks."""
    with_plural = [entry for entry in found if "msgid_plural" in entry.strings]
    # A template may state the plural forms of its source language.
    is_template = not header_field(fields, "Language") and not any(
        any(x.translations) for x in with_plural
    )
    stated = header_field(fields, "Plural-Forms")
    if not header_field(fields, "Language"):
        fields = _with_field(fields, "Language", language.replace("-", "_"))
    if not re.search(r"charset=(?!CHARSET)\w", header_field(fields, "Content-Type")):
        fields = _with_field(fields, "Content-Type", "text/plain; charset=UTF-8")
    if (with_plural or stated) and (is_template or not plurals.parse(stated)):
        usual = plurals.usual_header(header_field(fields, "Language"))
        if not (usual or plurals.parse(stated)):
            log.warn(
                f"{name} states no plural forms, and those of {language} are not known. It gets "
                "one form for 1 and one for all other numbers. Check Plural-Forms in its header."
            )
            usual = plurals.DEFAULT
        fields = _with_field(fields, "Plural-Forms", usual or stated)
    return fields


def _with_field(fields: str, name: str, value: str) -> str:
    line = f"{name}: {value}"
    changed, count = re.subn(rf"^{name}:.*", line, fields, count=1, flags=re.MULTILINE)
    return changed if count else f"{fields.rstrip()}\n{line}\n".lstrip()


def _header_edit(header: Entry | None, fields: str, line_end: str) -> Edit:
    msgstr = statement("msgstr", fields, line_end, wrap=False)
    if header:
        return Edit(header.msgstr_start, header.end, msgstr)
    return Edit(0, 0, line_end.join(['msgid ""', msgstr, "", ""]))
