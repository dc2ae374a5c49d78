"""Adds to a gettext catalogue what it lacks of a template. Its own entries stay as they are."""

import re

from seq2rnn.errors import UserError
from seq2rnn.files.documents.formats import po
from seq2rnn.files.documents.units import Document
from seq2rnn.files.loaded import LINE_END, LoadedFile, Text
from seq2rnn.files.syntax.po import DECLARATION, Entry, entries
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.segment import Edit, edited

_OBSOLETE_LINE = re.compile(r"^#~(?!\|)(.*)", re.MULTILINE)


def update(old: LoadedFile, source: LoadedFile) -> Document:
    catalogue, template = Text(old, DECLARATION), Text(source, DECLARATION)
    present = {_key(entry): entry for entry in entries(catalogue)}
    obsolete_text = "\n".join(_OBSOLETE_LINE.findall(catalogue.text))
    obsolete = set(map(_key, entries(Text(LoadedFile(old.name, obsolete_text.encode())))))

    def in_catalogue(text: str) -> str:
        return LINE_END.sub(catalogue.line_end, text)

    edits, end, previous_end = [], len(catalogue.text.rstrip()), 0
    for entry in entries(template):
        with_comments = _OBSOLETE_LINE.split(template.text[previous_end : entry.end])[-1].strip()
        previous_end = entry.end
        if _key(entry) == (None, ""):  # This is the header.
            continue
        if twin := present.get(_key(entry)):
            if ("msgid_plural" in entry.strings) != ("msgid_plural" in twin.strings):
                raise _needs_merging(old, entry, "with other plural forms than", source)
            if any(entry.translations) and not any(twin.translations):
                translated = template.text[entry.start : entry.end]
                edits.append(Edit(twin.start, twin.end, in_catalogue(translated)))
                if "fuzzy" in entry.all_flags:
                    edits += po.mark_fuzzy(twin, catalogue.line_end)
        elif _key(entry) in obsolete:
            raise _needs_merging(old, entry, "as an obsolete entry, but it is needed by", source)
        else:
            edits.append(Edit(end, end, in_catalogue(f"\n\n{with_comments}")))
    edits.sort(key=lambda edit: edit.end)  # A flag comes before the entry that it belongs to.
    data = catalogue.encode(edited(catalogue.text, edits), keeps_mark=False)
    return po.read(old._replace(data=data))


def _needs_merging(old: LoadedFile, entry: Entry, problem: str, source: LoadedFile) -> UserError:
    return UserError(
        f"{old.name} has {excerpt(entry.strings['msgid'])} {problem} {source.name}. Update it "
        f"with gettext's msgmerge, then translate {old.name} in place."
    )


def _key(entry: Entry) -> tuple[str | None, str]:
    return entry.strings.get("msgctxt"), entry.strings["msgid"]
