import pytest

MEMORY = [
    ("Delete 3 of 12 files?", "Von 12 Dateien 3 löschen?"),
    ("%s moved %s.", "%s hat %s verschoben."),
    ("I see 5 dogs.", "Ich sehe fünf Hunde."),
    ("The dog sleeps.", "Der Hund ruht."),
    ("Save", "Sichern"),
    ("Save", "Speichern"),
    ("Save", "Speichern"),
    ("- <b>Two.</b> Lines.", "– <b>Zwei</b> Zeilen."),
]


@pytest.mark.parametrize(
    ("line", "translation"),
    [
        *(MEMORY[n] for n in (0, 2, 7)),
        ("Save", "Speichern"),
        ("Delete 40 of {total} files?", "Von {total} Dateien 40 löschen?"),
        ("{a} moved {b}.", "{a} hat {b} verschoben."),
        ("  Save ", "  Speichern "),
        ("• The dog sleeps. I see.", "• Der Hund ruht. The model."),
        ("I see 6 dogs.", "The model 6."),
        ("save", "The model."),
    ],
)
def test_an_approved_translation_is_used_with_the_new_numbers(says, line, translation):
    assert says("The model.", line, memory=MEMORY).text == translation
