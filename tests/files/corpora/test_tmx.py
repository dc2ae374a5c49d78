import pytest

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.xml import MAX_ENTRY_BYTES


def unit(attribute="xml:lang", **segments):
    variants = (
        f'<tuv {attribute}="{tag.replace("_", "-")}"><note>No.</note><seg>{text}</seg></tuv>'
        for tag, text in segments.items()
    )
    return f"<tu>{''.join(variants)}</tu>"


def tmx(*units, top="", root="<tmx>"):
    return f"{top}{root}<header/><body>{''.join(units)}</body></tmx>"


@pytest.mark.parametrize("attribute", ["lang", "xml:lang"])
@pytest.mark.parametrize("root", ["<tmx>", '<tmx xmlns="urn:example:tmx">'])
def test_languages_match_loosely_and_may_be_missing(read, attribute, root):
    units = unit(attribute, fr="chien", deu="Hund", EN_gb="dog"), unit(attribute, en_US="cat")
    assert read("a.tmx", tmx(*units, root=root)) == [("dog", "Hund"), ("cat", "")]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("UTF-16", "utf-16"), ("ISO-8859-1", "latin-1"), ("UTF-16", "utf-8"), ("UTF-8", "utf-8-sig")],
)
def test_the_file_tells_its_encoding(read, declared, actual):
    content = tmx(unit(en="door", de="Tür"), top=f'<?xml version="1.0" encoding="{declared}"?>')
    assert read("a.tmx", content.encode(actual)) == [("door", "Tür")]


def test_codes_are_dropped_and_text_is_kept(read):
    text = (
        "A <bpt>&lt;b></bpt>big<ept>&lt;/b></ept> <hi>dog</hi><ph>&lt;img/></ph><!-- x --> &amp; I"
    )
    assert read("a.tmx", tmx(unit(en=text, de="<![CDATA[<3]]>"))) == [("A big dog & I", "<3")]


def test_two_variants_of_a_language_need_a_choice(read):
    content = tmx(unit(en_US="color", en_GB="colour", de="Farbe"))
    assert read("a.tmx", content, ("en-GB", "de")) == [("colour", "Farbe")]
    assert read("a.tmx", content, columns=("en-us", "de")) == [("color", "Farbe")]
    with pytest.raises(UserError, match="'en-US', 'en-GB', 'de'"):
        read("a.tmx", content)


def test_a_language_that_never_occurs_is_an_error(read):
    with pytest.raises(UserError, match="'en', 'fr'"):
        read("a.tmx", tmx(unit(en="dog", fr="chien")))


def test_a_memory_may_be_one_long_line(read):
    assert len(read("a.tmx", tmx(*[unit(en="dog " * 500, de="Hund")] * 3000))) == 3000


def test_a_unit_has_a_limit(read):
    with pytest.raises(UserError, match="limit of 4 MB"):
        read("a.tmx", tmx(unit(en="x" * 2 * MAX_ENTRY_BYTES, de="y")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tmx(unit(en="a", de="b"), "\n")[:-9], "line 2: .*cut off"),
        (tmx("\n", unit(en="&nbsp;", de="b")), "line 2: .*nbsp"),
        ("<html/>", "not TMX"),
    ],
)
def test_broken_or_other_xml_is_explained(read, content, message):
    with pytest.raises(UserError, match=message):
        read("a.tmx", content)


@pytest.mark.parametrize("padding", [0, 300_000])
@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY a "ha"><!ENTITY e "&a;&a;">]', '[<!ENTITY e SYSTEM "{text}">]', 'SYSTEM "{dtd}"'],
)
def test_entities_are_refused_and_no_other_file_is_read(read, tmp_path, doctype, padding):
    (text := tmp_path / "other.txt").write_text("private")
    (dtd := tmp_path / "other.dtd").write_text('<!ENTITY e "private">')
    top = f"<!--{' ' * padding}--><!DOCTYPE tmx {doctype}>".format(text=text, dtd=dtd)
    with pytest.raises(UserError, match=r"line 1: the XML entity '[ae]' is refused"):
        read("a.tmx", tmx(unit(en="&e;", de="b"), top=top))


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("<ph>&lt;br/></ph>", " "),
        ('<ph type="lb"/>', " "),
        ("<ph>&lt;img/></ph>", " "),
        ("<ph/>", " "),
        (" <ph>{0}</ph> ", " {0} "),
        (" <ph>%(name)s</ph> ", " %(name)s "),
    ],
)
def test_a_code_that_stands_alone_parts_words_or_stays(read, code, text):
    assert read("a.tmx", tmx(unit(en=f"lid{code}Filter", de="x"))) == [(f"lid{text}Filter", "x")]


def test_once_the_exact_tag_occurs_only_it_counts(read, printed):
    content = tmx(unit(en="a", zh_TW="舊"), unit(en="b", zh_CN="旧"), unit(en="c", zh_TW="門"))
    assert read("a.tmx", content, ("en", "zh-CN")) == [("a", ""), ("b", "旧"), ("c", "")]
    assert "2 texts in 'zh-TW' are left out" in printed.readouterr().err
    assert all(map(all, read("a.tmx", content, ("en", "zh"))))
    assert "their scripts differ" in printed.readouterr().err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tmx", tmx(unit(en="a door", zh_TW="門"))),
        ("a.csv", "en,zh-TW\na door,門"),
        ("a.po", 'msgid ""\nmsgstr "Language: zh_TW\\n"\nmsgid "a door"\nmsgstr "門"'),
    ],
)
def test_another_script_than_was_asked_for_is_reported(read, printed, name, content):
    assert read(name, content, ("en", "zh")) == [("a door", "門")]
    assert not printed.readouterr().err
    assert read(name, content, ("en", "zh-CN")) == [("a door", "門")]
    assert "is read as zh-CN, but its script differs" in printed.readouterr().err


def test_the_codes_of_blocks_part_words(read):
    items = "<bpt>&lt;li></bpt>{}<ept>&lt;/li></ept>" * 2
    content = tmx(unit(en=items.format("one", "two"), de="<bpt>&lt;b></bpt>e<ept/>ins"))
    assert read("a.tmx", content) == [("one two", "eins")]


@pytest.mark.parametrize(
    ("name", "codec", "text"),
    [
        ("windows-874", "cp874", "ไทย"),
        ("Shift_JIS", "cp932", "①髙"),
        ("x-sjis", "cp932", "①髙"),
        ("us-ascii", "cp1252", "’s"),
        ("iso-8859-8-i", "iso8859-8", "כלב"),
    ],
)
def test_an_encoding_means_what_windows_means_by_it(read, name, codec, text):
    content = tmx(unit(en="a", de=text), top=f'<?xml version="1.0" encoding="{name}"?>')
    assert read("a.tmx", content.encode(codec)) == [("a", text)]
