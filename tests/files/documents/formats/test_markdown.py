import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from seq2rnn import UserError
from seq2rnn.files.documents.formats.markdown import escape

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# A dog {#the-dog}\n\nA cat\n===\n", "# Un perro {#the-dog}\n\nUn gato\n===\n"),
        ("A **red** dog sees `a cat`.", "Un perro **rojo** ve `a cat`."),
        ('[A _red_ dog](the/dog "A cat") runs', '[Un perro _rojo_](the/dog "Un gato") corre'),
        ("![A dog](dog.png) <http://a.org/dog>", "![Un perro](dog.png) <http://a.org/dog>"),
        ("A http://a.org/the_dog_ runs", "Un http://a.org/the_dog_ corre"),
        ('A [dog].\n\n[dog]: /dog "A cat"', 'Un [perro][dog].\n\n[dog]: /dog "Un gato"'),
        ("> - A red\r\n>   dog runs.\r\n", "> - Un perro\r\n>   rojo corre.\r\n"),
        ("1.\tA dog  \n\tA cat\n- [x] A book", "1.\tUn perro  \n\tUn gato\n- [x] Un libro"),
        ("| a | a |\n|-|-|\n| A \\| dog | `a` |", "| un | un |\n|-|-|\n| Un \\| perro | `a` |"),
        ("A dog[^a] runs.\n\n[^a]: A red cat.", "Un perro[^a] corre.\n\n[^a]: Un gato rojo."),
        ("A dog[^a].\n\n[^a]: Dog.", "Un perro[^a].\n\n[^a]: Perro."),
        ('!!! note "A red"\n    dog runs', '!!! note "Un rojo"\n    perro corre'),
        ('???+ a inline "A dog"', '???+ a inline "Un perro"'),
        (":::dog A red\ndog runs\n:::", ":::dog Un rojo\nperro corre\n:::"),
        (":::dog[A dog]\r\nA cat\r\n:::", ":::dog[Un perro]\r\nUn gato\r\n:::"),
        ("> [!TIP] A red\n> dog runs", "> [!TIP] Un rojo\n> perro corre"),
        ("A red\n: dog runs", "Un rojo\n: perro corre"),
        (
            "A cat\n{% highlight c %}\nthe dog\n\na dog\n{% endhighlight %}\nA dog",
            "Un gato\n{% highlight c %}\nthe dog\n\na dog\n{% endhighlight %}\nUn perro",
        ),
        ("> [!NOTE]\n> A dog $a + b$", "> [!NOTE]\n> Un perro $a + b$"),
        ('<p title="A dog">\nA <b>cat</b>\n</p>', '<p title="Un perro">\nUn <b>gato</b>\n</p>'),
        ('A <i translate="no">dog</i> \\*', 'Un <i translate="no">dog</i> \\*'),
    ],
)
def test_text_changes_and_markup_stays_with_its_words(translated, source, expected):
    assert translated("a.md", source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "---\ntitle: A dog\n---\n",
        "{{< highlight go >}}\r\nthe dog\r\n{{< /highlight >}}\r\n",
        '+++\ntitle = "A dog"\n+++\n',
        "```a\nthe dog\n```\n\n    the dog\n\n<!-- the dog -->",
        '<div translate="no">\n\nA *dog* ![A dog](a.png)\n\n</div>',
    ],
)
def test_what_is_not_text_stays(translated, source):
    assert translated("a.md", f"{source}\n\nA cat") == f"{source}\n\nUn gato"


@given(st.text("a1 .)(*_~`[]!<>&;#|\\-+=", min_size=1).map(str.strip).filter(bool))
def test_escaped_text_is_read_as_that_text(text):
    assert render(escape(text)) == f"<p>{html.escape(text)}</p>\n"


def test_a_translation_is_text_whatever_it_holds(translated):
    text = "# [x](y) <b>*z*</b>"
    result = translated("a.md", "A dog", memory={"A dog": text})
    assert render(result) == f"<p>{html.escape(text)}</p>\n"


def test_emphasis_that_would_not_be_read_gets_spaces(translated):
    memory = {"the <i>dog</i> runs": "el<i>perro</i>corre"}
    assert translated("a.md", "the _dog_ runs", memory=memory) == "el _perro_ corre"


def test_endless_nesting_is_refused(translate):
    with pytest.raises(UserError, match="limit of 40 levels"):
        translate("a.md", ">" * 100 + " A dog")
