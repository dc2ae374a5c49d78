"""Whatever a model writes, a translation has each code once, and its pairs nest."""

import random

import lxml.etree
import pytest

from seq2rnn.text.coded import anchors_of

WORDS = [
    "the",
    "dog",
    "A red cat",
    "runs.",
    "sees 5",
    "*",
    "[",
    "](",
    ")",
    "{",
    "}",
    "`",
    "%s",
    "#",
]
WORDS += ["{n, plural, one {", "} other {", "}}", "&lt;b&gt;", "&lt;/b&gt;", "Anna", "\x0e", "🐶"]
WORDS += ["&amp;eacute;"]
CODES = ['<code id="{}">x</code>', '<img id="{}"/>', '<sup id="{}">1</sup>', '<b id="{}"></b>']


def fragment(chance, depth=0):
    parts = []
    for _ in range(chance.randint(1, 6)):
        kind, number = chance.random(), chance.getrandbits(40)
        if kind < 0.25 and depth < 3:
            name = chance.choice(["b", "i", "span"])
            parts.append(f'<{name} id="{number}">{fragment(chance, depth + 1)}</{name}>')
        elif kind < 0.4:
            parts.append(chance.choice(CODES).format(number))
        else:
            parts.append(chance.choice(WORDS))
    return chance.choice([" ", " ", ""]).join(parts)


def elements(html):
    """XML's parser refuses tags that do not nest."""
    root = lxml.etree.fromstring(f"<p>{html.replace(chr(14), '')}</p>")
    return sorted((element.get("id", ""), element.tag) for element in root.iterdescendants())


@pytest.mark.parametrize("changes", [{}, {"literals": []}, {"longest_source": 5}])
def test_any_answer_keeps_every_code_and_nests_the_pairs(model, changes):
    chance = random.Random(0)

    def answer(text):
        words = [*text.split(), "perro", "<b>", "\x01", "\x01-como", "\x0e\x11", "."]
        return " ".join(chance.choices(words, k=chance.randrange(10)))

    sources = [fragment(chance) for _ in range(100)]
    keep = () if "literals" in changes else ["dog . the", r"&\S+"]
    translator = model(answer, **changes).for_documents(keep=keep)

    def search(texts, start):
        """A passage that lost a code would keep its source, which would hide the fault."""
        found = translator.search(texts, start)
        for text, (best,) in zip(texts, found, strict=True):
            assert sorted(anchors_of(best.text)) == sorted(anchors_of(text))
        return found

    results = translator._replace(search=search).translate_html(sources)
    for source, result in zip(sources, results, strict=True):
        assert elements(result) == elements(source)


def test_a_passage_whose_translation_lacks_a_code_keeps_its_source(model):
    translator = model().for_documents()
    losing = translator._replace(search=lambda texts, _: translator.search(["A dog"], 0))
    assert losing.translate_html(["A <b>red</b> dog"]) == ["A <b>red</b> dog"]


def test_a_term_after_a_tag_gets_the_capital_of_its_source(model):
    translator = model().for_documents(glossary={"dog": "can"})
    assert translator.translate_html(["<b>Dog</b> {name}"]) == ["<b>Can</b> {name}"]


def test_emphasis_is_kept_if_the_model_puts_spaces_inside_it(model, tmp_path):
    (tmp_path / "a.md").write_text("A dog **runs. The cat** sleeps.")
    translator = model(lambda text: "Un \x01 perro." if "dog" in text else "El gato \x01 duerme.")
    translator.translate_file(tmp_path / "a.md", tmp_path / "b.md")
    assert (tmp_path / "b.md").read_text() == "Un **perro. El gato** duerme."


def test_a_pair_may_span_sentences(model):
    source = "A dog <b>runs. The red cat</b> sleeps."
    assert model().for_documents().translate_html([source]) == [
        "Un perro <b>corre. El gato rojo</b> duerme."
    ]


def test_pairs_that_overlap_leave_the_sentence_whole(model):
    translator = model()
    result = translator.for_documents().translate_html(["The <b>dog <i>sees</b> a</i> red cat."])
    assert result == ["El <b>perro <i>ve</b> un</i> gato rojo."]
    assert translator.backend.seen == ["The dog sees a red cat."]


def test_pairs_that_overlap_follow_their_words(model):
    source = "<b>The <i>dog</b> sees</i> a <u>red</u> cat."
    assert model().for_documents().translate_html([source]) == [
        "<b>El <i>perro</b> ve</i> un gato <u>rojo</u>."
    ]


def test_pairs_still_nest_if_a_range_overlaps_them(model):
    chance = random.Random(0)
    sources = []
    for _ in range(100):
        words = ["The", "<b>", "dog", "<i>", "sees", "</i>", "</b>", "<s>", "a", "cat", "</s>", "."]
        start, end = sorted(chance.sample(range(len(words)), 2))
        sources.append(" ".join([*words[:start], "<u>", *words[start:end], "</u>", *words[end:]]))
    shuffling = model(lambda text: " ".join(chance.choices(text.split(), k=4)))
    for result in shuffling.for_documents().translate_html(sources):
        assert result.index("<u>") < result.index("</u>")
        assert len(elements(result.replace("<u>", "").replace("</u>", ""))) == 3


def test_a_model_without_slots_leaves_each_code_in_its_place(model):
    translator = model(literals=[])
    assert translator.for_documents().translate_html(["A <b>red</b> dog"]) == [
        "Un <b>rojo</b> perro"
    ]
    assert translator.backend.seen == ["A", "red", "dog"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("<i>b</i> <i id=2>c</i> a", "<i id=x>b</i> <i id=y>c</i> a"),
        ("<i id=2>c</i> <i>b</i> a", "<i id=y>c</i> <i id=x>b</i> a"),
        ("</i>c<i id=2> <i>b</i> a", "El <i id=x>perro</i> <i id=y>corre</i>"),
        ("<i>b</i> a", "El <i id=x>perro</i> <i id=y>corre</i>"),
    ],
)
def test_a_memory_may_move_pairs_but_not_break_them(model, target, expected):
    memory = {"The <i>dog</i> <i id=2>runs</i>": target}
    source = "The <i id=x>dog</i> <i id=y>runs</i>"
    assert model().for_documents(memory=memory).translate_html([source]) == [expected]
