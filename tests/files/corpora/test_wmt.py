import pytest

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.parts import read_pairs
from seq2rnn.files.corpora.references import read_test_set, read_texts

FILES = {
    "set.xml": """<dataset><collection><doc id="a">
<src lang="en"><p><seg id="1">Salt &amp; pepper</seg></p></src>
<ref lang="de" translator="A"><p><seg id="1">Salz</seg></p></ref>
<ref lang="de" translator="B"><p><seg id="1">Pfeffer</seg></p></ref>
<hyp lang="de" system="x"><p><seg id="1">Zucker</seg></p></hyp></doc><doc id="b">
<src lang="en"><p><seg id="1">1 &lt; 2</seg></p></src>
<ref lang="de" translator="A"><p><seg id="1">Eins</seg></p></ref></doc></collection></dataset>""",
    "src.sgm": """<srcset><doc docid="a"><p><seg id="1">Salt & pepper</seg></p></doc>
<DOC docid=b><seg id=1>1 <\n2</seg></DOC></srcset>""",
    "ref.sgm": """<refset><doc sysid="A" docid="b"><seg id="1">Eins</seg></doc>
<doc sysid="A" docid="a"><seg id="1">Salz</seg></doc>
<doc sysid="B" docid="a"><seg id="1">Pfeffer</seg></doc></refset>""",
    "other.sgm": '<refset><doc docid="c"><seg id="1">Drei</seg></doc></refset>',
    "output.txt": "Salz\nZwei\n",
}
SOURCES, REFERENCES = ["Salt & pepper", "1 < 2"], [["Salz", "Eins"], ["Pfeffer", ""]]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)


@pytest.mark.parametrize("part", [{"path": "set.xml"}, {"source": "src.sgm", "target": "ref.sgm"}])
def test_a_split_takes_the_first_reference(part):
    assert list(read_pairs(Part(**part), ("en", "de"))) == list(
        zip(SOURCES, REFERENCES[0], strict=True)
    )


@pytest.mark.parametrize(("source", "references"), [("set.xml", []), ("src.sgm", ["ref.sgm"])])
def test_scoring_takes_them_all(source, references):
    assert read_test_set(source, references, ("en", "de"), None) == [SOURCES, *REFERENCES]


def test_a_file_of_lines_is_scored_against_a_test_set():
    found = read_texts(["output.txt"], ["set.xml"], ("de", "de"), None)
    assert found == [["Salz", "Zwei"], *REFERENCES]


def test_files_of_two_test_sets_are_refused():
    with pytest.raises(UserError, match="only one side has segment '1' of the document 'a'"):
        read_test_set("src.sgm", ["other.sgm"], ("en", "de"), None)
