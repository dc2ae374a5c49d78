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
        ("save", "The model"),
        ("The page 1 of 9.", "The model 1 9."),
        ("Delete %d of %s files?", "The model Delete %d %s."),
        ("Delete <x/> of 12 files?", "The model Delete <x/> 12."),
    ],
)
def test_an_approved_translation_is_used_with_the_new_numbers(says, line, translation):
    assert says("The model.", line, memory=MEMORY).text == translation
