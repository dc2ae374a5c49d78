"""A damaged document is translated or refused with our own error, and never ends in a traceback."""

import random
import re
from contextlib import suppress

import pytest

from seq2rnn import UserError

ROUNDS = 60
SAMPLES = {
    "a.po": """msgid ""
msgstr "Language: es\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

#, fuzzy, python-format
#| msgid "A cat"
msgctxt "menu"
msgid "The \\"dog\\" sees %(name)s\\n"
msgstr ""

msgid "One <b>dog</b>"
msgid_plural "%d dogs"
msgstr[0] ""
msgstr[1] ""

#~ msgid "A book"
#~ msgstr "Un libro"
""",
    "a.html": """<!doctype html><html lang="en"><meta charset="utf-8"><title>A dog</title>
<p translate="no">A cat<p>The <a href='x' title="A book">red <i>dog</i></a> &amp; &#99;at<br/>runs.
<!-- a cat --><script>a < b</script><ul><li>A <code>dog</code><img alt=dog></ul></html>""",
    "a.md": """---
title: A dog
---
# The *red* [dog](x "A cat") `runs`

> 1. A **cat**\\
>    sleeps ![book][1] <b>and</b> &amp;

| dog | cat |
| --- | --- |
| a \\| b | ~~book~~[^n] |

[1]: x
[^n]: A park

!!! note "A dog"

    A [cat]({{ a }}){ .b } sees $x$ and {{< c >}}a book{{< /c >}}.
""",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}- The <i>dog\n- runs</i>\n\n"
    "2\n00:00:02,100 --> 00:00:03,000\nand sleeps.\n",
    "a.vtt": "WEBVTT\n\nNOTE a cat\n\nid\n00:01.000 --> 00:02.000 line:0\n"
    "<v Ann>The <c.x>dog</c> <00:01.500>runs &amp; sleeps\n",
    "a.json": '{"a": ["A \\u0064og", 1.5e3, null], "b": {"c": "The {{x}} cat\\n", '
    '"d": "{n, plural, =0 {A dog} other {# dogs \'{\' {x, select, a {cat} other {book}}}}"}}',
    "a.xlf": """<?xml version="1.0"?><xliff version="1.2"><file source-language="en"><body>
<trans-unit id="1"><source>The <g id="1">dog</g> <x id="2"/><ph id="3">&lt;br&gt;</ph></source>
<seg-source><mrk mtype="seg" mid="1">The dog</mrk></seg-source><target state="new"/></trans-unit>
</body></file></xliff>""",
    "a.txt": "  - The <b>DOG</b> sees %s, {0} and https://x.org/a. A (&Run) runs!\r\n\n\t5 km\n",
}


def damaged(text, chance):
    """Drops, repeats or moves a few runs of the text's own words and signs."""
    parts = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 4)):
        start, other = chance.randrange(len(parts)), chance.randrange(len(parts))
        inserted = parts[other : other + chance.randrange(5)]
        parts[start : start + chance.randrange(4)] = inserted
    return "".join(parts)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_document_is_translated_or_refused(translated, model, name):
    chance, translator = random.Random(0), model()
    assert "perro" in translated(name, SAMPLES[name], translator).lower()
    for _ in range(ROUNDS):
        with suppress(UserError):
            translated(name, damaged(SAMPLES[name], chance), translator)
