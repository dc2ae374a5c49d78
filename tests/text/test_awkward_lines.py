"""Lines in which two stages could get in each other's way."""

import pytest


@pytest.mark.parametrize(
    ("line", "sentences"),
    [
        ("I see a dog… The cat sees.", "I see a dog...|The cat sees."),
        ("I see no. The cat sees.", "I see no.|The cat sees."),
        ("I see https://a.example/{user}/b?c={d}&e=f too.", "I see # too."),
        ("I see {host}:{port}, %H:%M and %dx%d.", "I see #, # and #."),
        ("I see {a}.{b}, {host}:80 and {name}.pdf.", "I see #, # and #."),
        ("I see %[1]s and %1!s!, and \\(name) too.", "I see # and #, and # too."),
        ("I see 404%s, main.c and .5 too.", "I see #, # and # too."),
        ("I see a dog.<sup>1</sup> The cat sees.", "I see a dog.|The cat sees."),
        ("I see H<sub>2</sub>O and a dog<sup>b</sup> too.", "I see # and a dog too."),
        ("<option>A dog</option><option>a cat</option>", "A dog|a cat"),
        ("<span>The dog</span><span>The cat</span>", "The dog|The cat"),
        ("M. sees a dog", "M. sees a dog"),
        ("I see dog_, cat_ and ```a``` in 13a.", "I see #, # and # in #."),
        ("z. B. a dog", "z. B. a dog"),
        ("-rf sees a dog", "# sees a dog"),
        ("![The dog](dog.png)", "The dog"),
        ("{a.n, plural, other {I see &#38; and #tag, # dogs}}", "I see # and #, # dogs"),
    ],
)
def test_the_model_sees_only_the_words(stand_in, seen, line, sentences):
    assert seen(line).replace("…", "...") == sentences
    [text] = stand_in().translate([line])
    assert text.replace("...", "…") == line


def test_an_entity_inside_a_word_is_decoded(seen):
    assert (
        seen("My friend&#39;s d&#111;g sees &#39;it&#39; too.") == "My friend's dog sees #it# too."
    )


@pytest.mark.parametrize(
    ("line", "text"), [("I&nbsp;see", "A&nbsp;B"), ("I &nbsp; see", "A &nbsp; B")]
)
def test_a_space_that_is_an_entity_gains_no_spaces(says, line, text):
    assert says("A \x01 B", line).text == text


def test_joined_placeholders_keep_their_place_among_the_unnumbered(says):
    assert says("The \x02 and \x01", "I see %s:%d and %s").text == "The %s:%d and %s"


@pytest.mark.parametrize("options", [{}, {"n_best": 2}])
@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("I see the &page", "I see the &Seite"),
        ("I see the pag&e", "I see the S&eite"),
        ("I &see the page", "I &see the Seite"),
        ("I see [a page](page).", "I see [a Seite](page)."),
    ],
)
def test_a_term_keeps_its_access_key_and_stays_out_of_addresses(stand_in, line, text, options):
    result = stand_in().search([line], glossary={"page": "Seite"}, **options)[0][0]
    assert (result.text, result.warnings) == (text, [])


@pytest.mark.parametrize(
    ("line", "text"),
    [("Zoom 75%", "Größe 75 %"), ("One\ntwo", "Eins\nzwei"), ("One two", "Eins zwei")],
)
def test_a_memory_keeps_the_targets_own_spacing(stand_in, line, text):
    memory = {"Zoom 50%": "Größe 50 %", "One\ntwo": "Eins\r\nzwei"}
    assert stand_in().translate([line], memory=memory) == [text]
