import pytest

from seq2rnn.errors import UserError


def section(names, language, *terms):
    items = "".join(f"<{names[1]}><term>{text}</term>{note}</{names[1]}>" for text, note in terms)
    return f'<{names[0]} xml:lang="{language}">{items}</{names[0]}>'


@pytest.mark.parametrize(
    ("root", "entry", "names"),
    [
        ("martif", "termEntry", ("langSet", "tig")),
        ('tbx xmlns="urn:iso:std:iso:30042:ed-2"', "conceptEntry", ("langSec", "termSec")),
    ],
)
def test_every_synonym_gets_the_preferred_term_and_never_a_deprecated_one(read, root, entry, names):
    old = '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'
    best = '<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>'
    entries = [
        section(names, "de-DE", ("Passwort", old), ("Losung", ""), ("Kennwort", best))
        + section(names, "en", ("password", ""), ("pass phrase", old)),
        section(names, "en", ("page", "")) + section(names, "de-DE", ("Page", old)),
    ]
    body = "".join(f"<{entry}>{text}</{entry}>" for text in entries)
    pairs = read("terms.tbx", f"<{root}><text><body>{body}</body></text></{root.split()[0]}>")
    assert pairs == [("password", "Kennwort"), ("pass phrase", "Kennwort"), ("page", "")]


def test_other_xml_is_refused(read):
    with pytest.raises(UserError, match="is not TBX: its root is <tmx>"):
        read("terms.tbx", "<tmx/>")
