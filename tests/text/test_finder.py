import pytest

from seq2rnn.text.finder import SpanFinder
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.profile import Copying


def marked(text, kinds=KINDS, **copying):
    for start, end, _ in reversed(SpanFinder(kinds, Copying(**copying)).find(text)):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


@pytest.mark.parametrize(
    "wanted",
    [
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
        "«@tanaka»さん «#1»の, «#NAME#»'s «{name}»:lle «%s»-Datei «{0}»님 «`a`»-based «</b>»-based",
        "«<code>a b</code>» «`a b`» «:ref:`a`» «@anna.b» «#summer» «#лето» «--force» «__init__»",
        "«100%%» «-d, --dog=NAME» «--color[=WHEN]»",
        "«httplib.HTTPConnection» «java.util.ArrayList» «./configure» in the end.The rest",
        "«notes.pdf», «my-file.tar.gz», «*.PO», «/usr/bin/env», «C:\\a\\b», «max_size», «a.b_c».",
        "«5 µg», «20 m²», «10²», «3 x 4», «5 kg», «–5 °C», «90 km/h», «%d MB», «50 %», «12 V».",
        "«2» größere, «3»\xa0mètres, «1990» l'homme, the «1980»s, mid-«1980»s,",
        "«100%»ig, «MP3»-Player, «5» men",
        "«B-204», «NAME-M», «AT&T», «C#», «C++», «.NET», «-rf», «a=b», «user.email», «docs/»",
        "«@@name@@» «%<PRIu64>» «$$5» «<<first name>>» «|version|» «^1» «\\emph{a b}» «std::sort»",
        """«main()» «get_all(a, b)» «key="a b"» «$t(dog, {"kind": "big (old)"})» «[a b="c d"]»""",
        "«`a book <https://example.org/b>`_», «`a book`__» «:py:func:`a`» «[1]_»",
        "«`%s'» to «`a'», «-V, --version», «X.509», «%d..%d», «file://», «a.org/[slug]/»",
        "«[NAME]» «[first_name]» «[FAQ](page)» «en-US» «1e-5» «0xff» «(555) 123-4567», «020 79 46»",
        "«$2x + y$» and «\\(a + b\\)», but «$5» and «$6», «$A» and («${B}»), «5» «$», ou «6» «M$»",
        "«$5» and a cat, «6$», «€1.2M» «1 ½ l» «40 N·m» «48°51′24″N» «f/2.8» «12(3)(b)» «Ca(OH)2»",
        "«f47ac10b-58cc-4372-a567-0e02b2c3d479» «AA:BB:CC» «ABC-DEF-12» «XJ-9/B» «SW1A 1AA»",
        "«GB29 NWBK 6016 1331 19» «~/.config/a» «../../a» «**/*.py» «rgb(1, 2)» «setSize(a b)»",
        "«%%first name%%» «((name))» «-name-» «::name::» «&NAME&» «§a§» «&1» «:+1:» file(s)«\\n»",
    ],
)
def test_spans_are_found_whole_and_without_their_punctuation(wanted):
    assert marked(wanted.replace("«", "").replace("»", "")) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "No. Nothing here.It is e.g. plain, and/or p.ex. a Ph.D. in the U.S., z.B. at a.m.",
        "A well-known, weiß-blau, северо-запад T-SHIRT isn't rock'n'roll -- or--so. -Über -Yes",
        "Wait...what, ...and yes,no!Really? The file(s) (or not)-based “so”-called dog(a big one)",
        "**Bold**, _italic_, ~~gone~~, **Note:**Text, [a link](page), E&xit, _Open, Tom & Ann :)",
        "我喜欢Windows(推荐)。 สุนัขวิ่ง/เร็ว, Ó:nen, l'homme, dell’anno, USB-Kühler",
        "Die Lehrer*innen und Schüler:innen",
    ],
)
def test_ordinary_writing_has_no_span(text):
    assert marked(text) == text


def test_a_sign_may_be_a_letter_of_the_language():
    text = "+ka h+k+, kwa`a ni`i, niñ@s, C#"
    assert marked(text) == "«+ka» «h+k+», «kwa`a» «ni`i», niñ«@s», «C#»"
    assert marked(text, letters="+@`") == "+ka h+k+, kwa`a ni`i, niñ@s, «C#»"


def test_a_corpus_adds_words_and_takes_away_units():
    found = marked("Acme's Acmeist has 5 kg", words=["Acme"], translated_units=["kg"])
    assert found == "«Acme»'s Acmeist has «5» kg"


def test_a_stored_pattern_is_a_value_and_cuts_no_other_span():
    found = marked("Big Co's big co a_big co <a b='big co'> größe", keep=["(?i)big co", r"gr\w*"])
    assert found == "«Big Co»'s «big co» «a_big co» «<a b='big co'>» «gr»öße"


def test_only_the_given_kinds_of_literal_are_found():
    assert marked("7.25 km, 1.2.3 1,500", ["numbers"]) == "«7».«25 km», «1.2.3» «1,500»"
    assert marked("7 or 7.25 ni3hao3", ["decimals"]) == "7 or «7.25» ni3hao3"
    assert marked("7 %s", []) == "7 %s"
