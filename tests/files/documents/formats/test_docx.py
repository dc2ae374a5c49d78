import io
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.image import imsave

from seq2rnn import UserError


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(instruction, shown):
    step = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return step("begin") + code + step("separate") + run(shown) + step("end")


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
    monkeypatch.setattr("seq2rnn.files.documents.formats.docx.MAX_XML_BYTES", 4000)
    with pytest.raises(UserError, match=r"over the limit of .* of XML"):
        translate("a.docx", report)
