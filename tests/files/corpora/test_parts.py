import gzip
import io
import subprocess
import sys
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.parts import read_pairs

PAIRS = [("A dog runs.", "Ein Hund läuft."), ("Yes, sir.", "Jawohl.")]
ENGLISH, GERMAN = ("\n".join(side) + "\n" for side in zip(*PAIRS, strict=True))


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("en", "de"), *PAIRS]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def each(template):
    return "".join(template % pair for pair in PAIRS)


UNIT = '<tu><tuv lang="en"><seg>%s</seg></tuv><tuv lang="de"><seg>%s</seg></tuv></tu>\n'
SAMPLES = {
    "pairs.txt": each("%s\t%s\n").encode(),
    "pairs.csv": ("en,de\n" + each('"%s",%s\n')).encode(),
    "pairs.jsonl": each('{"translation": {"en": "%s", "de": "%s"}}\n').encode(),
    "pairs.tmx": f"<tmx><body>{each(UNIT)}</body></tmx>".encode(),
    "pairs.po": each('#, c-format\nmsgid "%s"\nmsgstr "%s"\n\n').encode(),
    "pairs.xlsx": workbook(),
}
SEGMENT = "<trans-unit><source>%s</source><target>%s</target></trans-unit>\n"
OTHERS = {
    "pairs.json": ("[" + each('{"en": "%s", "de": "%s"},') + '["a", "b"]]').encode(),
    "pairs.xlf": f"<xliff><file><body>{each(SEGMENT)}</body></file></xliff>".encode(),
    "pairs.align": each("%s ||| %s\n").encode(),
    "pairs.tsv.gz": gzip.compress(SAMPLES["pairs.txt"], mtime=0),
    "pairs.zip": zipped({"X.en": ENGLISH, "X.de": GERMAN}),
}


def read(path, content=None, languages=("en", "de"), **settings):
    if content is not None:
        path.write_bytes(content)
    return list(read_pairs(Part(path=str(path), **settings), languages))


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_may_be_compressed_or_zipped(tmp_path, name):
    assert read(tmp_path / name, SAMPLES[name]) == PAIRS
    assert read(tmp_path / f"{name}.gz", gzip.compress(SAMPLES[name])) == PAIRS
    assert read(tmp_path / "all.zip", zipped({f"folder/{name}": SAMPLES[name]})) == PAIRS
    assert read(tmp_path / name, languages=("de", "en"), columns=(2, 1)) == [p[::-1] for p in PAIRS]


def test_aligned_files_keep_their_tabs_and_blanks(tmp_path):
    (tmp_path / "en").write_text("a\tb\n\n")
    (tmp_path / "de").write_text("c\nd\n")
    part = Part(source=str(tmp_path / "en"), target=str(tmp_path / "de"))
    assert list(read_pairs(part, ("en", "de"))) == [("a\tb", "c"), ("", "d")]
    (tmp_path / "de").write_text("c\n")
    with pytest.raises(UserError, match=r"en has 2, .*de has 1"):
        list(read_pairs(part, ("en", "de")))


@pytest.mark.parametrize("actual", [("latin-1", "utf-8"), ("cp1252", "gbk")])
def test_aligned_files_may_differ_in_encoding(tmp_path, actual):
    (tmp_path / "en").write_text("A café.", encoding=actual[0])
    (tmp_path / "zh").write_text("一家咖啡馆。", encoding=actual[1])
    part = Part(source=str(tmp_path / "en"), target=str(tmp_path / "zh"), encoding=actual)
    assert list(read_pairs(part, ("en", "zh"))) == [("A café.", "一家咖啡馆。")]


@pytest.mark.parametrize("pattern", ["Books.de-en.{}", "{}.txt", "{}/train.txt"])
def test_a_zip_may_hold_two_aligned_files(tmp_path, pattern):
    members = dict.fromkeys(["README", "LICENSE", "Books.de-en.ids", "Books.de-en.xml"], "x")
    members |= {pattern.format("de"): GERMAN, pattern.format("en"): ENGLISH}
    assert read(tmp_path / "opus.zip", zipped(members)) == PAIRS
    with pytest.raises(UserError, match="Remove `columns`"):
        read(tmp_path / "opus.zip", columns=(2, 1))


@pytest.mark.parametrize("english", ["en", "en_GB"])
def test_a_corpus_of_opus_is_named_by_its_address(server, english):
    members = dict.fromkeys(["README", "LICENSE", f"KDE4.de-{english}.ids"], "x")
    members |= {f"KDE4.de-{english}.de": GERMAN, f"KDE4.de-{english}.{english}": ENGLISH}
    path = f"/OPUS-KDE4/v2/moses/de-{english}.txt.zip"
    server.files[path] = zipped(members)
    assert list(read_pairs(Part(path=server.url + path), ("en", "de"))) == PAIRS


@pytest.mark.parametrize("names", [("a.en", "b.de"), ("a.en", "a.fr"), ("en.po", "de.po")])
def test_other_files_in_a_zip_are_not_taken_for_aligned(tmp_path, names):
    with pytest.raises(UserError, match="holds 2 files"):
        read(tmp_path / "two.zip", zipped(dict.fromkeys(names, ENGLISH)))


def test_one_column_cannot_be_both_sides(tmp_path):
    with pytest.raises(UserError, match="twice"):
        read(tmp_path / "pairs.txt", SAMPLES["pairs.txt"], columns=(1, 1))


def test_heavy_libraries_wait_until_they_are_needed():
    code = "import sys, seq2rnn.files.corpora.parts; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"lxml", "openpyxl", "polib", "tensorflow"} & set(loaded)


@st.composite
def damaged(draw, content):
    """Dropout, or the content with pieces of it replaced, which gets further into a parser."""
    syntax = st.text('\t\n\r"\\,;<>&/{}[]:#~| en1\0\u2028', max_size=6).map(str.encode)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 1, 5, len(content)]))
        content = content[:start] + draw(syntax | st.binary()) + content[end:]
    return content


@pytest.mark.parametrize("name", SAMPLES | OTHERS)
@given(data=st.data())
def test_any_bytes_give_pairs_or_our_own_error(tmp_path_factory, name, data):
    content = data.draw(damaged((SAMPLES | OTHERS)[name]) | st.binary())
    encoding = data.draw(st.sampled_from([None, "latin-1"]))
    columns = data.draw(st.sampled_from([None, (2, 1), ("en", 3)]))
    with suppress(UserError):
        pairs = read(
            tmp_path_factory.getbasetemp() / name, content, encoding=encoding, columns=columns
        )
        assert all(isinstance(side, str) for pair in pairs for side in pair)


@pytest.mark.parametrize(
    ("name", "language", "count"), [("spa", "es", 118_964), ("cmn", "zh", 22_075)]
)
def test_tatoeba_is_read_as_plain_columns(public_data, name, language, count):
    path = public_data("tatoeba") / f"{name}-eng.zip"
    with zipfile.ZipFile(path) as archive:
        member = next(member for member in archive.namelist() if member.endswith(f"{name}.txt"))
        lines = archive.read(member).decode().splitlines()
    assert len(lines) == count
    assert read(path, languages=("en", language)) == [tuple(line.split("\t")[:2]) for line in lines]


def test_multi30k_stays_aligned(public_data):
    folder = public_data("multi30k")
    part = Part(source=str(folder / "train.en.gz"), target=str(folder / "train.de.gz"))
    assert sum(1 for _ in read_pairs(part, ("en", "de"))) == 29_000


@pytest.mark.parametrize(
    ("name", "languages", "count"),
    [
        ("ImportTest1A.tmx", ("en", "fr"), 2),
        ("ImportTest1C.tmx", ("en-GB", "ja"), 3),
        ("ImportTest2A.tmx", ("fr", "en"), 7),
        ("nusax-valid.csv", ("id", "bbc"), 100),
    ],
)
def test_other_peoples_formats(public_data, name, languages, count):
    pairs = read(public_data("formats") / name, languages=languages)
    assert len(pairs) == count
    assert all(side and "<b>" not in side for pair in pairs for side in pair)
