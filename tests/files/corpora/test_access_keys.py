import pytest

from seq2rnn.files.corpora.access_keys import without_access_keys
from seq2rnn.text.segment import Pair


@pytest.mark.parametrize("sign", "_&~")
@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("^File | ^Datei", "File | Datei"),
        ("Sa^ve | Speichern", "Save | Speichern"),
        ("^Name: | ^Name:", "Name: | Name:"),
        ("^OK | ^OK", "OK | OK"),
        ("Show hi^dden files | Alles ^zeigen", "Show hidden files | Alles zeigen"),
        ("^Open | ^Открыть", "Open | Открыть"),
        ("^Open | ^खोलें", "Open | खोलें"),
        ("Save ^as… | 另存为(^A)…", "Save as… | 另存为…"),
        ("PD^F | PDF (^F)", "PDF | PDF"),
        ("^Cut & paste | ^Schneiden & kleben", "Cut & paste | Schneiden & kleben"),
    ],
)
def test_keys_are_removed(written, plain, sign):
    pair = Pair(*written.replace("^", sign).split(" | "))
    assert " | ".join(without_access_keys(pair)) == plain


@pytest.mark.parametrize(
    "written",
    [
        "Invalid max_size | Ungültige max_size",
        "usage: cp file_name | Aufruf: cp datei_name",
        "Give a FILE_NAME | Geben Sie einen DATEI_NAMEN an",
        "Call _exit | Rufen Sie _exit auf",
        "Cannot change max_size | max_sizeを変更できません",
        "Cannot change max_size | 无法更改max_size",
        "Call free(&p) | 调用 free(&p)",
        "R&D | F&E",
        "Tom &amp; Ann&nbsp;! | Tom &amp; Ann!",
        "Copy ~/notes to %s_%s | ~/notes nach %s_%s kopieren",
        "About ~5 files | Etwa ~5 Dateien",
        "An _Old_ file | Eine _Alte_ Datei",
        "Hello %User_name | Hallo %User_name",
    ],
)
def test_other_uses_of_the_signs_stay(written):
    assert " | ".join(without_access_keys(Pair(*written.split(" | ")))) == written
