import pytest

from seq2rnn.text.patterns import KINDS
from seq2rnn.text.stages.spans import PatternFinder


def marked(text, kinds=KINDS):
    for start, end, _ in reversed(PatternFinder(kinds).find(text)):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


@pytest.mark.parametrize(
    "wanted",
    [
        "No. Nothing here.It is e.g. plain @ home, by a lake.it is R&D and/or a < b, p.ex. so",
        "In «1990», «3.5%» of «1,250,000» left at «10:30» on «2026-12-25» for «1 000».",
        "In «2019» «300» left room «12» «1000» times, in «3»rd place, a «5»-year-old.",
        "It is «-5» or «+3.5°C», «$20», «US$5», «€7», «20 €», «50%» off, «10km», seat «14B».",
        "Pages «10–12», «$5–$10», «٤٢٪», «২০২৬», «１２», call «+44 20 7946 0000».",
        "An «MP3» player, «v1.2.3».",
        "See «https://example.org/a_b?x=1&y=%20#top». («HTTP://example.org/Köln_(Stadt)»), too",
        '"«www.example.de»", or «example.com/7»! At «bbc.co.uk/news» or «youtu.be/dQw4».',
        "Write to «1a.b+c@mail.example.org», '«o'brien@example.ie»' or «sftp://h.vn/Việt»",
        "请看«http://example.org/a»和«42»号«%s»个«@张三»。",
        "«%s» «%dx%d» «%(name)s» «%1$s» «%-5.2f» «%lld» «%@» «%1» «%PATH%» «%<n>d» «%{n}» «%%»",
        "«{0}» «{}» «{x:.1f}» «${x}» «{{x}}» «{{{x}}}» «{{ a | b }}» «{n, number}» «{% if a %}»",
        "«[X7X]» «$USER» «$(var)» «$t(key)» «[[x]]» «:attribute» «#{x}» «\\n»",
        """«<b>»a«</b>» «<a href="x>y" b='c'>» «<x id="1"/>» «<0>» «&amp;»""",
        "«&#8212;» «<!-- a -->»",
        "«%name» «%userName%» «%user.name%» «%llX» «%I64d» «%2$'d» «%#@files@» «%s»Save«%s»",
        "«:id» «:Name» «__userName__» «[USER_NAME]» «[b]»a«[/b]» «[url=a]» «Ctrl+Shift+S»",
        "«@tanaka»さん «#1»の, but Ó:nen, niñ@s, kwa`a ni`i",
        "«<code>a b</code>» «`a b`» «:ref:`a`» «@anna.b» «#summer» «#лето» «--force» «__init__»",
        "«100%%» «-d, --dog=NAME» «--color[=WHEN]»",
        "«httplib.HTTPConnection» «java.util.ArrayList» «./configure» in the end.The rest",
        "«notes.pdf», «my-file.tar.gz», «*.PO», «/usr/bin/env», «C:\\a\\b», «max_size», «a.b_c».",
    ],
)
def test_spans_are_found_whole_and_without_their_punctuation(wanted):
    assert marked(wanted.replace("«", "").replace("»", "")) == wanted


def test_only_the_given_kinds_of_literal_are_found():
    assert marked("7.25 km, %s", ["numbers"]) == "«7».«25» km, «%s»"
    assert marked("7 or 7.25 ni3hao3", ["decimals"]) == "7 or «7.25» ni3hao3"
    assert marked("7 %s", []) == "7 %s"
