import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.image import imsave

from seq2rnn import UserError

FIELD_STEP = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
FIELD_END = FIELD_STEP.format("end")
DROP_CAP = '<w:pPr><w:framePr w:dropCap="drop" w:lines="3" w:wrap="around"/></w:pPr>'
HIDDEN = "<w:vanish/>"


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field_start(instruction):
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return FIELD_STEP.format("begin") + code + FIELD_STEP.format("separate")


def field(instruction, shown):
    return field_start(instruction) + run(shown) + FIELD_END


def control(content, properties=""):
    inside = f"<w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent>"
    return f"<w:sdt {nsdecls('w')}>{inside}</w:sdt>"


def inserted(text):
    return f'<w:ins w:id="1" w:author="A">{run(text)}</w:ins>'


def texts(path, query=".//w:t"):
    """For each paragraph, the texts of the elements that the query finds."""
    paragraphs = docx.Document(path).element.xpath("//w:p")
    return [[x.text for x in paragraph.xpath(query)] for paragraph in paragraphs]


def with_paragraphs(*contents):
    document = docx.Document()
    for content in contents:
        document.element.body[-1].addprevious(
            parse_xml(f"<w:p {nsdecls('w', 'r')}>{content}</w:p>")
        )
    return document


@pytest.fixture(scope="module")
def report():
    """A document with text in every place that has some, and with a picture and a link."""
    link = f'<w:hyperlink r:id="rId99">{run("a red cat")}</w:hyperlink>'
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    document = with_paragraphs(run("The dog") + note + run(" sees ") + link + run("."))
    document.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, "http://a.org", "rId99", True)
    footnote = f'<w:footnote w:id="1"><w:p>{run("A red book")}</w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{footnote}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.add_heading("The park", 1)
    document.add_table(1, 2).cell(0, 1).text = "One dog"
    document.sections[0].header.paragraphs[0].text = "A cat"
    document.sections[0].footer.paragraphs[0].text = "A dog\tThe book"
    imsave(picture := io.BytesIO(), [[0, 1]], format="png")
    document.add_paragraph("A cat ").add_run().add_picture(picture)
    return saved(document)


def test_text_changes_everywhere_and_all_else_stays(translate, report):
    result = translate("a.docx", report)
    document = docx.Document(result)
    first, heading, last = document.paragraphs
    assert first.text == "El perro ve un gato rojo."
    assert [(x.text, x.address) for x in first.hyperlinks] == [("un gato rojo", "http://a.org")]
    assert first.runs[0].text == "El perro"
    assert first.runs[1].element.xpath("w:footnoteReference")
    assert (heading.text, heading.style.name) == ("El parque", "Heading 1")
    assert (last.text, len(document.inline_shapes)) == ("Un gato ", 1)
    assert document.tables[0].cell(0, 1).text == "Uno perro"
    assert document.sections[0].header.paragraphs[0].text == "Un gato"
    assert document.sections[0].footer.paragraphs[0].text == "Un perro\tEl libro"
    old, new = members(report), members(result.read_bytes())
    assert b">Un libro rojo<" in new["word/footnotes.xml"]
    assert list(new) == list(old)
    changed = {name for name in old if old[name] != new[name]}
    assert changed == {f"word/{x}.xml" for x in ("document", "footnotes", "header1", "footer1")}


def test_a_backend_that_returns_its_input_gives_the_same_file(translate, report, model):
    assert translate("a.docx", report, model(str)).read_bytes() == report


def test_a_sentence_that_is_split_over_runs_is_translated_whole(translate, model):
    language, spelling = '<w:lang w:val="en-GB"/>', '<w:proofErr w:type="spellStart"/>'
    runs = (
        run("A ")
        + run("red", "<w:b/>")
        + run(" d")
        + spelling
        + run("og ru", language)
        + run("ns.")
    )
    result = translate("a.docx", saved(with_paragraphs(runs)), translator := model())
    assert translator.backend.seen == ["A red dog runs."]
    styled = [(x.text, x.bold) for x in docx.Document(result).paragraphs[0].runs]
    assert styled == [("Un perro ", None), ("rojo", True), (" corre.", None)]


@pytest.mark.parametrize(
    "raised", ['<w:vertAlign w:val="superscript"/>', '<w:position w:val="8"/>']
)
def test_a_raised_mark_follows_its_word(translate, raised):
    document = with_paragraphs(run("A red") + run("a", raised) + run(" dog runs."))
    result = docx.Document(translate("a.docx", saved(document)))
    assert [x.text for x in result.paragraphs[0].runs] == ["Un perro rojo", "a", " corre."]


def test_fields_deletions_and_text_boxes(translate):
    deleted = '<w:del w:id="1" w:author="A"><w:r><w:delText>a cat</w:delText></w:r></w:del>'
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('A book')}</w:p></w:txbxContent></w:pict></w:r>"
    document = with_paragraphs(
        run("The ") + field("REF a", "dog") + run(" runs"),
        run("A ") + field('HYPERLINK "a"', "red") + run(" dog"),
        run("A dog") + deleted + box,
    )
    result = docx.Document(translate("a.docx", saved(document)))
    assert [list(x._p.xpath(".//text()")) for x in result.paragraphs] == [
        ["El ", "REF a", "dog", " corre"],
        ["Un perro ", 'HYPERLINK "a"', "rojo"],
        ["Un perro", "a cat", "Un libro"],
    ]


def test_a_field_may_span_paragraphs(model, tmp_path):
    with_paragraphs(
        field_start("BIBLIOGRAPHY") + run("A dog"),
        run("The ") + field('HYPERLINK "a"', "cat") + FIELD_END + run("A book"),
        field_start("TOC") + run("The park ") + field("PAGEREF a", "one"),
        run("The dog") + FIELD_END,
    ).save(tmp_path / "a.docx")
    summary = model().translate_file(tmp_path / "a.docx", tmp_path / "b.docx")
    found = ["".join(x) for x in texts(tmp_path / "b.docx")]
    assert found == ["A dog", "The catUn libro", "El parque one", "El perro"]
    assert summary.skipped == 1


def test_a_control_holds_only_its_content(translate):
    document = with_paragraphs(run("The cat sees: ") + control(run("A dog runs. A cat runs.")))
    result = docx.Document(translate("a.docx", saved(document))).element
    assert not result.xpath("//w:sdt/w:r")
    inside = "".join(result.xpath("//w:sdtContent//w:t/text()"))
    assert inside.strip() == "Un perro corre. Un gato corre."


def test_what_word_fills_and_code_listings_stay(model, tmp_path):
    listing = '<w:pPr><w:pStyle w:val="HTMLPreformatted"/></w:pPr>' + run("dog in park")
    document = with_paragraphs(run("The ") + control(run("dog"), "<w:dropDownList/>"), listing)
    bound = control(f"<w:p>{run('A cat')}</w:p>", '<w:dataBinding w:xpath="a"/>')
    document.element.body[-1].addprevious(parse_xml(bound))
    document.save(tmp_path / "a.docx")
    summary = model().translate_file(tmp_path / "a.docx", tmp_path / "b.docx")
    assert texts(tmp_path / "b.docx") == [["El ", "dog"], ["dog in park"], ["A cat"]]
    assert summary.skipped == 3


@pytest.mark.parametrize("hiding", [HIDDEN, '<w:rStyle w:val="Aside"/>'])
def test_hidden_text_stays_out_of_the_sentence(translate, model, hiding):
    shown = hiding.replace(HIDDEN, "") + '<w:vanish w:val="0"/>'
    document = with_paragraphs(run("A ") + run("red ", hiding) + run("dog") + run(" runs.", shown))
    secret, aside = (document.styles.add_style(x, WD_STYLE_TYPE.CHARACTER) for x in ("S", "Aside"))
    secret.font.hidden, aside.base_style = True, secret
    result = translate("a.docx", saved(document), translator := model())
    assert translator.backend.seen == ["A dog runs."]
    (found,) = texts(result)
    found.remove("red ")
    assert "".join(found) == "Un perro corre."


def test_a_drop_cap_is_part_of_its_word(translate):
    document = with_paragraphs(DROP_CAP + run("T", '<w:sz w:val="99"/>'), run("he dog runs."))
    result = translate("a.docx", saved(document))
    assert texts(result) == [["E"], ["l perro corre."]]
    assert texts(result, "w:r[w:rPr/w:sz]/w:t") == [["E"], []]


def test_an_insertion_stays_tracked_only_if_it_is_of_whole_words(translate):
    document = with_paragraphs(
        run("The dog") + inserted("s") + run(" in the park"),
        run("A ") + inserted("red ") + run("dog"),
    )
    result = translate("a.docx", saved(document))
    assert ["".join(x) for x in texts(result)] == ["El perros en el parque", "Un perro rojo"]
    assert texts(result, "w:ins//w:t") == [[], ["rojo"]]


def test_text_runs_in_the_direction_of_its_language(translate, model):
    properties = '<w:pPr><w:keepNext/><w:jc w:val="center"/></w:pPr>'
    document = with_paragraphs(properties + run("A dog", '<w:b/><w:lang w:val="en"/>'))
    arabic = "كلب Big Rex هنا."
    options = {"translator": model(target_language="ar"), "memory": {"A dog": arabic}}
    result = translate("a.docx", saved(document), **options)
    assert texts(result, "w:r[w:rPr/w:rtl]/w:t") == [["كلب ", " هنا."]]
    body = members(result.read_bytes())["word/document.xml"].decode()
    assert "<w:keepNext/><w:bidi/><w:jc" in body
    assert "<w:b/><w:bCs/><w:rtl/><w:lang" in body

    options = {"translator": model(source_language="ar"), "memory": {arabic: "Un perro"}}
    result = translate("b.docx", result.read_bytes(), **options)
    body = members(result.read_bytes())["word/document.xml"].decode()
    assert "Un perro" in body
    assert "<w:rtl" not in body
    assert '<w:keepNext/><w:bidi w:val="0"/><w:jc' in body


@pytest.mark.slow
def test_libreoffice_shows_the_translations(translate, report, model, program, tmp_path):
    start, end = '<w:bookmarkStart w:id="{0}" w:name="b{0}"/>', '<w:bookmarkEnd w:id="{}"/>'
    overlapping = [start.format(0), run("A "), start.format(1), run("red "), end.format(0)]
    document = with_paragraphs(
        DROP_CAP + run("T"),
        run("he dog runs."),
        run("The cat sees: ") + control(run("A dog runs. A cat runs.")),
        run("A ") + field('HYPERLINK "http://a.org"', "red") + run(" book"),
        run("The dog") + inserted("s") + run(" and a ") + inserted("red ") + run("cat"),
        "".join([*overlapping, run("dog"), end.format(1), run(" sleeps.")]),
    )
    arabic = {"translator": model(target_language="ar"), "memory": {"A dog": "كلب Rex هنا"}}
    files = [
        translate("report.docx", report),
        translate("syntax.docx", saved(document)),
        translate("arabic.docx", saved(with_paragraphs(run("A dog"))), **arabic),
    ]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    conversion = ["--convert-to", "txt:Text (encoded):UTF8", "--outdir", tmp_path]
    program("soffice", profile, "--headless", *conversion, *files)
    shown = [(tmp_path / f"{x.stem}.txt").read_text("utf-8-sig").strip().split("\n") for x in files]
    assert shown == [
        ["El perro1 ve un gato rojo.", "El parque", "", "Uno perro", "Un gato"],
        [
            "El perro corre.",
            "El gato ve: Un perro corre. Un gato corre.",
            "Un libro rojo",
            "El perros y un gato rojo",
            "Un perro rojo duerme.",
        ],
        ["كلب Rex هنا"],
    ]


def test_a_translation_is_text_whatever_it_holds(translate):
    text = "</w:t> & <b>"
    result = translate("a.docx", saved(with_paragraphs(run("A dog"))), memory={"A dog": text})
    assert docx.Document(result).paragraphs[0].text == text


def test_a_damaged_file_is_refused(translate, report):
    middle = len(report) // 2
    for data in (b"", b"A dog", report[:middle], report[:middle] + bytes(9) + report[middle + 9 :]):
        with pytest.raises(UserError, match=r"a\.docx is .*cut.off or damaged"):
            translate("a.docx", data)


def test_too_much_text_is_refused(translate, report, monkeypatch):
    monkeypatch.setattr("seq2rnn.files.documents.formats.docx.file.MAX_XML_BYTES", 4000)
    with pytest.raises(UserError, match=r"over the limit of .* of XML"):
        translate("a.docx", report)
