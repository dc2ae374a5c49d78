import bz2
import gzip
import lzma
import tarfile
import zipfile

import pytest

from seq2rnn.errors import UserError
from seq2rnn.files import compression
from seq2rnn.files import opening as files
from seq2rnn.files.lines import read_lines

LINES = [f"Zeile {number}, größer" for number in range(500)]
CONTENT = "\n".join(LINES).encode()
COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress]


def write_zip(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compression_is_known_by_content_and_may_be_in_pieces(tmp_path, compress):
    (tmp_path / "text").write_bytes(compress(CONTENT[:100]) + compress(CONTENT[100:]))
    assert list(read_lines(tmp_path / "text")) == LINES


@pytest.mark.parametrize("compress", COMPRESSORS)
@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:60] + b"?" * 9 + b[69:]])
def test_a_damaged_stream_says_so(tmp_path, compress, damage):
    (tmp_path / "text").write_bytes(damage(compress(CONTENT)))
    with pytest.raises(UserError, match="text is a cut-off or damaged archive"):
        list(read_lines(tmp_path / "text"))


def test_a_cut_off_zip_says_so(tmp_path):
    path = write_zip(tmp_path / "corpus.zip", {"text": CONTENT})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(UserError, match=r"corpus\.zip is a cut-off or damaged archive"):
        list(read_lines(path))


def test_a_zip_may_hold_packaging(tmp_path):
    extras = ["c/", "c/README.txt", "c/_about.txt", "LICENSE", "c/.DS_Store", "__MACOSX/c/._t.gz"]
    members = dict.fromkeys(extras, "x") | {"c/t.gz": gzip.compress(CONTENT)}
    assert list(read_lines(write_zip(tmp_path / "corpus.zip", members))) == LINES


def test_one_of_two_candidates_must_be_named(tmp_path):
    path = write_zip(tmp_path / "corpus.zip", {"c/a.txt": "a", "c/b.txt": "b"})
    with pytest.raises(UserError, match=r"'c/a.txt', 'c/b.txt'.*corpus.zip/c/a.txt"):
        list(read_lines(path))
    assert list(read_lines(path / "c" / "b.txt")) == ["b"]
    with pytest.raises(UserError, match=r"holds no b.txt.*'c/b.txt'"):
        list(read_lines(path / "b.txt"))


def test_a_url_is_fetched_and_may_name_a_member(tmp_path, server):
    path = write_zip(tmp_path / "served", {"a.txt": "a", "b.txt": "b"})
    server.files["/corpus.zip"] = path.read_bytes()
    assert list(read_lines(f"{server.url}/corpus.zip/b.txt")) == ["b"]


@pytest.mark.parametrize("name", ["a.csv", "A.CSV.gz", "https://example.invalid/a.csv?v=1.2"])
def test_the_suffix_is_that_of_the_format(name):
    assert files.File(name, open).suffix == ".csv"


def test_what_is_no_file_says_so(tmp_path):
    with pytest.raises(UserError, match="absent does not exist"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(UserError, match="is a folder"):
        list(read_lines(tmp_path))


def test_other_archives_must_be_unpacked(tmp_path):
    path = write_zip(tmp_path / "corpus.zip", {"text": CONTENT}, zipfile.ZIP_BZIP2)
    with pytest.raises(UserError, match="Unpack it first"):
        list(read_lines(path))
    with tarfile.open(tmp_path / "corpus.tgz", "w:gz") as archive:
        archive.add(path)
    with pytest.raises(UserError, match=r"format TAR.* unpack it"):
        list(read_lines(tmp_path / "corpus.tgz"))


def test_an_endless_expansion_is_refused_before_much_of_it_is_given(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress((b"a" * 99 + b"\n") * 40_000) * 500)
    lines = []
    with pytest.raises(UserError, match="limit of 100 MB plus 200 times its packed size"):
        lines.extend(read_lines(tmp_path / "bomb.gz"))
    assert len(lines) * 100 < compression.ALLOWANCE_BYTES / 2


def test_a_zip_is_held_to_the_same_limit(tmp_path, monkeypatch):
    path = write_zip(tmp_path / "bomb.zip", {"text": b"a\n" * 1_000_000})
    monkeypatch.setattr(compression, "ALLOWANCE_BYTES", 1_000_000)
    with pytest.raises(UserError, match="expands past the limit"):
        next(read_lines(path))


def test_a_repetitive_file_within_the_allowance_is_read(tmp_path):
    (tmp_path / "same.xz").write_bytes(lzma.compress(b"the same line\n" * 100_000, preset=0))
    assert sum(1 for _ in read_lines(tmp_path / "same.xz")) == 100_000


def test_a_members_name_is_utf8_even_if_the_zip_does_not_say_so(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"TXXr.txt": CONTENT})
    path.write_bytes(path.read_bytes().replace(b"TXXr", "Tür".encode()))
    assert list(read_lines(path / "Tür.txt")) == LINES
