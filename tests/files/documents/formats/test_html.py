import lxml.html
import pytest

from seq2rnn import UserError


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<P CLASS=dog>A <b>red</b> dog<p>A cat", "<P CLASS=dog>Un perro <b>rojo</b><p>Un gato"),
        (
            "The dog sees <a href='the dog' title='A cat'>a <i>red</i> cat</a>.",
            "El perro ve <a href='the dog' title='Un gato'>un gato <i>rojo</i></a>.",
        ),
        (
            '<img src="dog" alt="A &quot;dog&quot; > a">',
            '<img src="dog" alt="Un &quot;perro&quot; &gt; un">',
        ),
        (
            "<img alt=dog><input type=submit value=dog>",
            '<img alt="perro"><input type=submit value="perro">',
        ),
        ("A red\n   dog runs.<br>A cat", "Un perro\n   rojo corre.<br>Un gato"),
        ("The <code>red <b>dog</b></code> runs", "El <code>red <b>dog</b></code> corre"),
        ('A <span translate="no">dog</span> runs', 'Un <span translate="no">dog</span> corre'),
        ("<p translate=no>A dog<p>A dog", "<p translate=no>A dog<p>Un perro"),
        (
            "<div translate=no>A <i translate=yes>dog</i></div>",
            "<div translate=no>A <i translate=yes>perro</i></div>",
        ),
        ("The &lt;dog&gt; &amp; the cat", "El &lt;dog&gt; &amp; el gato"),
        ("A dog<sup>1</sup> runs<!-- a cat -->", "Un perro<sup>1</sup> corre<!-- a cat -->"),
        ("{% if a %}The {{ dog }} runs{% endif %}", "{% if a %}El {{ dog }} corre{% endif %}"),
        ("A <a href=/a/>red</a> dog", "Un perro <a href=/a/>rojo</a>"),
        ("A <a translate=no href=/>dog</a> runs", "Un <a translate=no href=/>dog</a> corre"),
        ("<a>red</a> <a>dog</a>", "<a>rojo</a> <a>perro</a>"),
        ("<x-a>red</x-a> <x-a>dog</x-a>", "<x-a>rojo</x-a> <x-a>perro</x-a>"),
        ("A <x-a>red</x-a> dog", "Un perro <x-a>rojo</x-a>"),
        ("A red{{else}}dog{{ end }}", "Un rojo{{else}}perro{{ end }}"),
        ("<p>$$</p><p>A dog</p><p>$$</p>", "<p>$$</p><p>Un perro</p><p>$$</p>"),
        ("A red{# a #} dog", "Un perro rojo{# a #}"),
        ('<p title="A {{ f("a > b") }} dog">', '<p title="Un {{ f("a > b") }} perro">'),
        ('<p {% if a > 1 %}title="dog"{% endif %}>', '<p {% if a > 1 %}title="perro"{% endif %}>'),
        ("A [tip a=1]red[/tip] dog", "Un perro [tip a=1]rojo[/tip]"),
        ("A &#123;&#123; dog }} &#64; a", "Un &#123;&#123; dog }} &#64; un"),
        ('<b class="icon-dog">A dog</b>', '<b class="icon-dog">Un perro</b>'),
        (
            '<option>A\n "dog"<option value=a>A cat<option :value=a>A cat',
            '<option value="A &quot;dog&quot;">Un\n "perro"<option value=a>Un gato'
            "<option :value=a>Un gato",
        ),
        ("<b>A <i>dog</b> runs</i>", "<b>Un <i>perro</b> corre</i>"),
    ],
)
def test_text_changes_and_markup_stays_with_its_words(model, source, expected):
    assert model().for_documents().translate_html([source]) == [expected]


@pytest.mark.parametrize(
    "source",
    [
        '<script>a<b; x = "<p>the dog</p>"</script><style>a { the: dog }</style>',
        "<pre>the <b>dog</b></pre><textarea>the dog</textarea><svg><text>a dog</text></svg>",
        '<div class="notranslate"><div>A dog</div><img alt="A dog"> A dog</div>',
        '<a href="/the/dog">https://example.org/the/dog</a><?php echo "the dog" ?>',
        "",
    ],
)
def test_what_is_not_text_stays(model, source):
    assert model().for_documents().translate_html([source]) == [source]


@pytest.mark.parametrize(
    "syntax",
    [
        "<p <%= dog %>>",
        "<div <?php dog($a->cat); ?>>",
        '<li {% if a > 1 %}class="dog"{% endif %}>',
        '<a href="{% url "a > dog" %}"></a>',
        "<{{ dog }} class=dog></{{ dog }}>",
        '{% set dog = {"a": {"cat": 1}} %}',
        "{% comment %}<p>the dog</p>{% endcomment %}",
        "} @else if (a < dog) {",
        '[gallery size="the dog"]',
        "[code]the dog[/code]",
        r"\(a + dog\)",
        '<div class="mermaid">dog --> cat</div>',
        '<i class="material-icons">book</i>',
        "<mat-icon>\n  book\n</mat-icon>",
        '<button class="material-symbols-outlined">book</button>',
        '<a class="mention hashtag">#<span>dog</span></a>',
        '<a><span class="invisible">https://</span><span>a.org/</span><span>dog</span></a>',
    ],
)
def test_syntax_beside_a_sentence_stays(model, syntax):
    translator = model().for_documents()
    assert translator.translate_html([f"{syntax} A dog runs."]) == [f"{syntax} Un perro corre."]


@pytest.mark.parametrize(
    "source",
    [
        '<span class="icon">book</span>',
        "<p>[book]</p>",
        "{% block class %}{{ block.super }} dog{% endblock %}",
        "<input type=submit name=action value=Dog>",
        "---\nlayout: dog\ntitle: A dog\n---\n",
    ],
)
def test_what_may_not_be_prose_stays_and_is_counted(model, tmp_path, source):
    (tmp_path / "a.html").write_text(f"{source}<p>A cat")
    summary = model().translate_file(tmp_path / "a.html", tmp_path / "b.html")
    assert (tmp_path / "b.html").read_text() == f"{source}<p>Un gato"
    assert summary.skipped == 1


@pytest.mark.parametrize(
    ("charset", "byte", "letter"),
    [("us-ascii", b"\x92", "’"), ("iso-8859-8-i", b"\xe0", "א"), ("x-sjis", b"\xb1", "ｱ")],
)
def test_a_charset_means_what_it_means_to_a_browser(translated, charset, byte, letter):
    result = translated("a.html", f"<meta charset={charset}>dog<pre>".encode() + byte)
    assert result == f"<meta charset=UTF-8>perro<pre>{letter}"


def test_a_page_declares_its_new_language_and_encoding(translated):
    page = '<!DOCTYPE html><html lang="{}"><meta charset="{}"><title>{}</title><p lang=fr>a café'
    result = translated("a.html", page.format("en-GB", "cp1252", "A dog").encode("cp1252"))
    assert result == page.format("es", "UTF-8", "Un perro")


META = '<meta charset="UTF-8"/>'


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<html><head><title>{}</title>", f"<html><head>{META}<title>niño</title>"),
        ("<!doctype html><p>{}", f"<!doctype html>{META}<p>niño"),
        ("<!-- <meta charset=koi8-r> --><body>{}é",
         f"<!-- <meta charset=koi8-r> -->{META}<body>niñoé"),
        ("<?xml version='1.0' encoding='latin-1'?><html><meta charset='latin-1'/>{}",
         "<?xml version='1.0' encoding='UTF-8'?><html><meta charset='UTF-8'/>niño"),
        ("<meta http-equiv=Content-Type content='text/html; charset=ascii'>{}",
         "<meta http-equiv=Content-Type content='text/html; charset=UTF-8'>niño"),
        ("<p>{}", f"{META}<p>niño"),
        ("{{% block a %}}{}", "{% block a %}niño"),
    ],
)  # fmt: skip
def test_a_browser_is_told_how_to_read_the_letters(translated, source, expected):
    memory = {"child": "niño", "childé": "niñoé"}
    assert translated("a.html", source.format("child"), memory=memory) == expected


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("ar", "<html><body dir=ltr>", '<html dir="rtl"><body dir="rtl">'),
        ("he", "<html dir='auto'>", "<html dir='auto'>"),
        ("fa", "<!doctype html>", '<!doctype html><html dir="rtl">'),
        ("ur", "<ul><li>1</ul><p>", '<ul dir="rtl"><li>1</ul><p dir="rtl">'),
        ("es", '<html dir="RTL" id=a><body dir=rtl><p dir=rtl>', "<html id=a><body><p dir=rtl>"),
        ("az-Latn", "<div dir=rtl>", "<div>"),
    ],
)
def test_the_direction_is_that_of_the_target(translated, model, language, source, expected):
    result = translated("a.html", f"{source}dog", model(target_language=language))
    assert result == f"{expected}perro"


def test_text_outside_blocks_gets_a_block_for_its_direction(translated, model):
    result = translated("a.html", "A <b>dog</b>\n", model(target_language="ar"))
    assert result == '<div dir="rtl">Un <b>perro</b></div>\n'


def test_a_page_in_another_language_is_refused(translate):
    with pytest.raises(UserError, match="from 'fr', but the model translates en to es"):
        translate("a.html", "<html lang=fr>Le chien")


def test_a_translation_is_text_whatever_it_holds(model):
    text = "\"'><script>x()</script> &amp;"
    source = "<p title='A dog' alt=dog>A dog</p>"
    (result,) = model().for_documents(memory={"A dog": text, "dog": text}).translate_html([source])
    paragraph = lxml.html.fragment_fromstring(result)
    assert (paragraph.text, dict(paragraph.attrib)) == (text, {"title": text, "alt": text})
    assert len(paragraph) == 0


def test_a_memory_matches_a_sentence_with_its_tags(model):
    memory = {'See <a href="a">the dog</a>.': '<a href="a">Al can</a> mira.'}
    result = model().for_documents(memory=memory).translate_html(['See <a href="b">the dog</a>.'])
    assert result == ['<a href="b">Al can</a> mira.']


def test_variables_that_touch_stay_together(model, translated):
    translator = model()
    result = translated("a.html", "<p>The {{ a }}/{{ b }} dog sees {{ c }}", translator)
    assert result == "<p>El {{ a }}/{{ b }} perro ve {{ c }}"
    assert translator.backend.seen == ["The \x01 dog sees \x02"]
