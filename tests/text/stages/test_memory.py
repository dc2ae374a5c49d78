from itertools import permutations

import pytest

from seq2rnn.inference.resources import read_memory
from seq2rnn.text.profile import TextProfile

MEMORY = [
    ("Delete 3 of 12 files?", "Von 12 Dateien 3 löschen?"),
    ("%s moved %s.", "%s hat %s verschoben."),
    ("I see 5 dogs.", "Ich sehe fünf Hunde."),
    ("The dog sleeps.", "Der Hund ruht."),
    ("Save", "Sichern"),
    ("Save", "Speichern"),
    ("Save", "Speichern"),
    ("- <b>Two.</b> Lines.", "– <b>Zwei</b> Zeilen."),
    ("The page 2 of 2.", "2中2"),
    ("It’s 1 “dog”", "1\tHund"),
    ('It\'s 1 "dog"', "1 Hund"),
    ("A ﬁne dog’s ball", "Ein Ball"),
    ('See <a href="a">it</a>', 'Sieh <a href="a">es</a>'),
    ("I like 1 l.", "Ich mag 1 l (1,1 qt)."),
    ("I find 20 square metres.", "Ich finde 20 m²."),
    ("I like 2 lb.", "Ich mag 2 Pfund (0,9 kg)."),
]


@pytest.mark.parametrize(
    ("line", "translation"),
    [
        *(MEMORY[n] for n in (0, 2, 7, 9, 10)),
        ("Save", "Speichern"),
        ("A fine\xa0dog's ball", "Ein Ball"),
        ("It’s 2 “dog”", "2\tHund"),
        ('See <a href="b">it</a>', 'Sieh <a href="b">es</a>'),
        ("Delete 40 of {total} files?", "Von {total} Dateien 40 löschen?"),
        ("{a} moved {b}.", "{a} hat {b} verschoben."),
        ("  Save ", "  Speichern "),
        ("• The dog sleeps. I see.", "• Der Hund ruht. The model."),
        ("I see 6 dogs.", "The model 6."),
        MEMORY[-1],
        ("I like 7 l.", "The model 7 l."),
        ("I find 35 square metres.", "Ich finde 35 m²."),
        ("I like 20 lb.", "The model 20 lb."),
        ("save", "Speichern"),
        ("Save…", "Speichern…"),
        ("SAVE:", "SPEICHERN:"),
        ("the dog sleeps", "Der Hund ruht"),
        ("delete 5 of 7 files", "Von 7 Dateien 5 löschen?"),
        ("Delete 5 of 7 files.", "The model Delete 5 7."),
        ("The page 1 of 9.", "The model 1 9."),
        ("Delete %d of %s files?", "The model Delete %d %s."),
        ("Delete <x/> of 12 files?", "The model Delete <x/> 12."),
    ],
)
def test_an_approved_translation_is_used_with_the_new_numbers(says, line, translation):
    assert says("The model.", line, memory=MEMORY).text == translation


def memory_of(pairs, language="de"):
    return read_memory(pairs, TextProfile(source_language="en", target_language=language))


@pytest.mark.parametrize(
    ("language", "entry", "text", "translation"),
    [
        ("zh", ("It works.", "它能用。"), "It works?", "它能用？"),
        ("zh", ("It works", "它能用"), "It works.", "它能用。"),
        ("fr", ("It works", "Ça marche"), "It works!", "Ça marche\xa0!"),
        ("fr", ("Name:", "Nom\xa0:"), "Name", "Nom"),
        ("es", ("It works.", "Funciona."), "It works?", "¿Funciona?"),
        ("es", ("It works!", "¡Funciona!"), "It works.", "Funciona."),
        ("el", ("It works?", "Δουλεύει;"), "It works", "Δουλεύει;"),
        ("hi", ("It works", "चलता है"), "It works.", "चलता है।"),
        ("en", ("它能用。", "It works."), "它能用！", "It works!"),
        ("de", ("Number", "Nr."), "Number:", "Nr.:"),
        ("de", ("open %s", "öffne %s"), "Open %s", "Öffne %s"),
        ("de", ("Open %s", "Öffne %s"), "OPEN %s", "ÖFFNE %s"),
        ("de", ("Hi {name}", "Hallo {name}"), "Hi {Name}", "Hallo {Name}"),
        ("de", ("OPEN FILE", "DATEI ÖFFNEN"), "Open file", None),
        ("de", ("?", "!"), ".", None),
        ("de", ("It works?", "Geht es?"), "It works.", None),
        ("de", ("5 mW", "5 Milliwatt"), "5 MW", None),
        ("de", ("Size in MB", "Megabyte"), "Size in Mb", None),
        ("de", ("Tell us", "Sag es uns"), "Tell US", None),
        ("de", ("I need help", "Hilf mir"), "I need HELP", "Hilf mir"),
        ("en", ("Maße", "sizes"), "Masse", None),
        ("es", ("Saved. Close it.", "Guardado. Ciérralo."), "Saved. Close it?", None),
        ("es", ("Go on", "Seguir"), "Go on?!", "¡¿Seguir?!"),
        ("zh", ("Open PDF.", "打开 PDF。"), "Open PDF!", "打开 PDF！"),
    ],
)
def test_case_and_the_final_mark_follow_the_new_source(language, entry, text, translation):
    assert memory_of([entry], language).look_up(text) == translation


def test_the_entry_with_the_same_case_and_mark_wins_over_a_commoner_one():
    memory = memory_of([("May", "Mai")] * 3 + [("may", "darf"), ("May:", "Im Mai:")])
    assert list(map(memory.look_up, ["May", "may", "May:", "may."])) == [
        "Mai",
        "darf",
        "Im Mai:",
        "darf.",
    ]


def test_a_later_correction_replaces_an_earlier_one_and_can_be_withdrawn():
    memory = memory_of([("Save the file", "Aus der Datei")] * 2)
    for target in ("Erste", "Zweite"):
        memory.add([("Save the file", target)])
        assert memory.look_up("Save the file") == target
        assert [x.target for x in memory.near_matches("Save the page")] == [target]
    memory.withdraw("Save the file")
    assert memory.look_up("Save the file") == "Aus der Datei"
    assert [x.target for x in memory.near_matches("Save the page")] == ["Aus der Datei"]


@pytest.mark.parametrize(
    ("earlier", "later", "text"),
    [
        ("Don't go", "Don’t go", "Don't go"),
        ("Zap\u200b it", "Zap it", "Zap it"),
        ("Close 3 doors", "Close 4 doors", "Close 5 doors"),
    ],
)
def test_the_latest_correction_counts_however_its_source_is_typed(earlier, later, text):
    memory = memory_of([(text, "file")])
    for source, target in ((earlier, "old"), (later, "new")):
        memory.add([(source, " ".join([target, *filter(str.isdigit, source)]))])
    assert memory.look_up(text.replace("5", "6")).startswith("new")


def test_a_correction_overrules_the_file_even_with_another_final_mark():
    memory = memory_of([("Save it", "Alt")])
    memory.add([("Save it.", "Neu.")])
    assert memory.look_up("Save it") == "Neu"


@pytest.mark.parametrize(
    ("near", "far", "text"),
    [
        ("Delete the 3 old pages", "Nothing in common", "Delete the %d new pages"),
        ("我今天想喝咖啡", "他不在家", "我今天想喝茶"),
        ("ฉันชอบกินข้าวผัด", "สวัสดี", "ฉันชอบกินข้าวต้ม"),
        ("Удалить выбранные страницы", "Привет", "Удалить выбранную страницу"),
    ],
)
def test_a_near_match_is_found_in_any_script(near, far, text):
    (match,) = memory_of([(far, "a"), (near, "b")]).near_matches(text)
    assert match.source == near
    assert 0.5 < match.similarity < 1


def test_an_entry_that_shares_only_placeholders_is_no_near_match():
    memory = memory_of([(x, "x") for x in ("%s", "Copy %d", "%s of %s", "Move %s up")])
    assert [match.source for match in memory.near_matches("Move %(title)s")] == ["Move %s up"]


def test_a_near_match_is_found_among_many_entries_that_share_its_words():
    words = ["red", "old", "big", "hot", "new", "wet", "shy", "sad"]
    memory = memory_of([(" ".join(x), "x") for x in permutations(words, 5)])
    best, *_ = memory.near_matches("sad shy wet new hot dog")
    assert best.source == "sad shy wet new hot"


def test_a_large_file_is_indexed_once_for_as_long_as_it_stays(tmp_path, cache, monkeypatch):
    monkeypatch.setattr("seq2rnn.inference.resources.LARGE_MEMORY", 2)
    file = tmp_path / "memory.tsv"
    file.write_text("A black dog\tEin Hund\nA cat\tEine Katze\n")
    memory_of(file)
    with monkeypatch.context() as patch:
        patch.delattr("seq2rnn.inference.resources.entry_of")
        assert memory_of(file).near_matches("A black cow")[0].target == "Ein Hund"
    (index,) = cache.rglob("*.sqlite")
    assert index.stat().st_mode & 0o077 == 0
    index.write_bytes(b"damaged")
    assert memory_of(file).look_up("A cat") == "Eine Katze"
    file.write_text("A black dog\tEin Hund\nA cat\tEin Kater\n")
    assert memory_of(file).look_up("A cat") == "Ein Kater"
