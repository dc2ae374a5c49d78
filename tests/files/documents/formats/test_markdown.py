import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from seq2rnn import UserError
from seq2rnn.files.documents.formats.markdown import inline
from seq2rnn.files.documents.formats.markdown.writing import escape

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
        ("/// dog\nA cat\n///\n\n::: dog.Cat", "/// dog\nUn gato\n///\n\n::: dog.Cat"),
        ("/// dog | A cat\n    a: dog\n///", "/// dog | Un gato\n    a: dog\n///"),
        ('!!! a "a"\n\n    A dog\n\n        a dog', '!!! a "un"\n\n    Un perro\n\n        a dog'),
        ('- === "A dog"\n\n      - A cat', '- === "Un perro"\n\n      - Un gato'),
        ("[^a]: A red\ndog\n\n    A cat", "[^a]: Un perro\nrojo\n\n    Un gato"),
        ("A dog\n\n:   A cat\n\n    A book", "Un perro\n\n:   Un gato\n\n    Un libro"),
        (":::{dog} A cat\n:a: dog\nA dog\n:::", ":::{dog} Un gato\n:a: dog\nUn perro\n:::"),
        ("*[dog]: A cat", "*[dog]: Un gato"),
        ("A ~red~ dog and a ==red== cat", "Un perro ~rojo~ y un gato ==rojo=="),
        ("A [red](a){ a=dog } dog", "Un perro [rojo](a){ a=dog }"),
        ("A [red]({{ a }}/dog) dog", "Un perro [rojo]({{ a }}/dog)"),
        ("![A dog]({% a dog %})", "![Un perro]({% a dog %})"),
        ("A [red][a.dog] dog", "Un perro [rojo][a.dog]"),
        ("A {{< a >}}red{{< /a >}} dog", "Un perro {{< a >}}rojo{{< /a >}}"),
        ("| a |\n|-|\n| A {{ a | dog }} |", "| un |\n|-|\n| Un {{ a | dog }} |"),
        ("A dog, $5 and a cat, $10", "Un perro, $5 y un gato, $10"),
        (r"A \{\{ dog \}\} \[the dog\]", r"Un \{\{ dog \}\} \[el perro\]"),
        (r"A dog \(the cat\)", "Un perro (el gato)"),
        ("A dog [1] sees ~5 | 6", "Un perro [1] ve ~5 | 6"),
        ("<p markdown>\nA *red* dog `a`\n</p>", "<p markdown>\nUn perro *rojo* `a`\n</p>"),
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
        "import Dog from './dog';",
        "export const Dog = () => {\n  a(dog);\n\n  a(cat);\n};",
        "$$\na\n- dog\n\n= cat\n$$",
        "\\begin{align}\na\n\ndog\n\\end{align}",
        "$2a + dog$ \\(a + dog\\) $`a dog`$ ++a+dog++ {a}`dog`",
        "::: dog.Cat\n  a: dog",
        '--8<-- "a dog"\n\n(the-dog)=\n\n[a]: {{ the }}/dog',
        '<div translate="no">\n\nA *dog* ![A dog](a.png)\n\n</div>',
    ],
)
def test_what_is_not_text_stays(translated, source):
    assert translated("a.md", f"{source}\n\nA cat") == f"{source}\n\nUn gato"


def test_words_between_two_prices_are_no_formula():
    tokens = inline.parse("$5 and a cat, 6$", {"references": {}, "is_mdx": False})
    assert [token.type for token in tokens] == ["text"]


MDX = """import {{ A }} from './dog';

<Tabs a={{[{{a: "the dog > a"}}]}}>
    <Tab value="dog" label="{}">
        {}
        ```a
        the dog
        ```
    </Tab>
</Tabs>

{{/* the dog */}}

<Link to="dog">{}</Link> {{a.dog}} \\{{ <Code>the dog</Code>
"""


@pytest.mark.parametrize("name", ["a.mdx", "a.md"])
def test_only_the_prose_of_mdx_changes(translated, name):
    source = MDX.format("A dog", "A <Hot>red</Hot> cat", "A book")
    assert translated(name, source) == MDX.format("Un perro", "Un gato <Hot>rojo</Hot>", "Un libro")


def test_mdx_has_no_indented_code(translated):
    assert translated("a.mdx", "    A dog {a.dog}") == "    Un perro {a.dog}"


@pytest.mark.parametrize("source", ["!!! a red dog", "```{note}\nA dog\n```"])
def test_what_may_not_be_prose_stays_and_is_counted(model, tmp_path, source):
    (tmp_path / "a.md").write_text(source)
    summary = model().translate_file(tmp_path / "a.md", tmp_path / "b.md")
    assert ((tmp_path / "b.md").read_text(), summary.skipped) == (source, 1)


@pytest.mark.parametrize(
    ("links", "source", "expected"),
    [
        ("[1](#a-dog)", "# A dog\n# A cat", '# <a id="a-dog"></a>Un perro\n# Un gato'),
        ("[1]: a.md#dog_1", "# Dog\nDog\n---", '# Perro\n<a id="dog_1"></a>Perro\n---'),
        ("[1](#a-%C3%A9--b)", "# A `é` & [b](c)", '# <a id="a-é--b"></a>Un `é` & [b](c)'),
        ("[1](#dog)", "# Dog\n# Cat {#a}", "# Perro {#dog}\n# Gato {#a}"),
        ("[1](#dog)", "# Dog {#dog}", "# Perro {#dog}"),
        ("[1](#it)", "# It", "# It"),
        ("[1](https://a.org/#dog)", "# Dog", "# Perro"),
    ],
)
def test_a_heading_keeps_the_anchor_that_a_link_names(translated, links, source, expected):
    assert translated("a.md", f"{links}\n\n{source}") == f"{links}\n\n{expected}"


@given(st.text("a1 .)(*_~`[]!<>&;#|\\-+=", min_size=1).map(str.strip).filter(bool))
def test_escaped_text_is_read_as_that_text(text):
    assert render(escape(text, {})) == f"<p>{html.escape(text)}</p>\n"


def test_a_translation_is_text_whatever_it_holds(translated):
    text = "# [x](y) <b>*z*</b>"
    result = translated("a.md", "A dog", memory={"A dog": text})
    assert render(result) == f"<p>{html.escape(text)}</p>\n"


@pytest.mark.parametrize("first", ["el", "काला"])
def test_emphasis_that_would_not_be_read_gets_spaces(translated, first):
    memory = {"the <i>dog</i> runs": f"{first}<i>perro</i>corre"}
    assert translated("a.md", "the _dog_ runs", memory=memory) == f"{first} _perro_ corre"


def test_endless_nesting_is_refused(translate):
    with pytest.raises(UserError, match="limit of 40 levels"):
        translate("a.md", ">" * 100 + " A dog")
