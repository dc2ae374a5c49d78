import gzip
import hashlib
import io
import zipfile

import pytest

from seq2rnn.corpus.reading import named as catalogue
from seq2rnn.corpus.reading.named import find_manifest, manifests, read_named
from seq2rnn.errors import UserError
from seq2rnn.tasks.registry import TASKS

CAPTIONS = {
    "val.en.gz": gzip.compress(b"A red boat.\n"),
    "val.de.gz": gzip.compress(b"Ein rotes Boot.\n"),
}


@pytest.fixture
def mirror(server, monkeypatch):
    """Points the public corpora at a local server that holds small files of the same names."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("_about.txt", "About this file.\n")
        members.writestr("deu.txt", "Row on!\tRudere weiter!\tA credit\n")
    server.files = {f"/{name}": content for name, content in CAPTIONS.items()}
    server.files["/deu-eng.zip"] = archive.getvalue()
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in CAPTIONS.items()}
    changes = {"address": f"{server.url}/", "sha256": checksums}
    local = {name: manifests()[name].model_copy(update=changes) for name in ("multi30k", "tatoeba")}
    monkeypatch.setattr(catalogue, "manifests", lambda: local)
    monkeypatch.delenv("SEQ2RNN_DATA", raising=False)
    return server


def test_a_corpus_downloads_itself_once_for_either_direction(mirror, cache):
    assert list(read_named("multi30k:val", ("en", "de"), TASKS["translate"].corpus_kind)) == [
        ("A red boat.", "Ein rotes Boot.")
    ]
    assert list(read_named("multi30k:val", ("deu", "en-GB"), TASKS["translate"].corpus_kind)) == [
        ("Ein rotes Boot.", "A red boat.")
    ]
    assert len(mirror.requests) == 2
    assert {path.name for path in (cache / "multi30k").iterdir()} == set(CAPTIONS)


def test_tatoeba_takes_any_code_and_swaps_its_columns(mirror):
    assert list(read_named("tatoeba:deu-eng", ("en", "de"), TASKS["translate"].corpus_kind)) == [
        ("Row on!", "Rudere weiter!")
    ]
    assert list(read_named("tatoeba:deu-eng", ("de", "en"), TASKS["translate"].corpus_kind)) == [
        ("Rudere weiter!", "Row on!")
    ]


def test_the_users_own_files_come_first(mirror, tmp_path, monkeypatch):
    (tmp_path / "multi30k").mkdir()
    (tmp_path / "multi30k" / "val.en.gz").write_bytes(gzip.compress(b"My boat.\n"))
    monkeypatch.setenv("SEQ2RNN_DATA", str(tmp_path))
    assert list(read_named("multi30k:val", ("en", "de"), TASKS["translate"].corpus_kind)) == [
        ("My boat.", "Ein rotes Boot.")
    ]
    assert [request.path for request in mirror.requests] == ["/val.de.gz"]


def test_a_changed_file_is_refused(mirror):
    mirror.files["/val.de.gz"] = gzip.compress(b"Etwas anderes.\n")
    with pytest.raises(UserError, match="SHA-256 differs"):
        read_named("multi30k:val", ("en", "de"), TASKS["translate"].corpus_kind)


def test_a_failed_download_says_which_files_to_put_where(mirror, cache):
    mirror.files.clear()
    with pytest.raises(UserError, match="SEQ2RNN_DATA") as error:
        read_named("multi30k:val", ("en", "de"), TASKS["translate"].corpus_kind)
    assert f"put these files in {cache / 'multi30k'}" in str(error.value)
    assert f"{mirror.url}/train.de.gz" in str(error.value)
    assert ".fr." not in str(error.value)

    for name, content in CAPTIONS.items():
        (cache / "multi30k" / name).write_bytes(content)
    assert len(list(read_named("multi30k:val", ("en", "de"), TASKS["translate"].corpus_kind))) == 1


@pytest.mark.parametrize(
    ("name", "languages", "message"),
    [
        ("multi31k:val", ("en", "de"), "The corpora are multi30k, tatoeba"),
        ("multi30k:dev", ("en", "de"), "It has train, val, test_2016_flickr"),
        ("tatoeba:es-en", ("en", "es"), "It has <three-letter code>-eng"),
        ("tatoeba:spa-eng", ("en", "zh"), "`data.target_language` is zh, .* are eng, spa"),
        ("multi30k:val", ("cs", "de"), "`data.source_language` is cs"),
        ("multi30k:val", ("en", "eng"), "two different languages"),
    ],
)
def test_mistakes_are_caught_before_any_download(mirror, name, languages, message):
    with pytest.raises(UserError, match=message):
        read_named(name, languages, TASKS["translate"].corpus_kind)
    assert not mirror.requests


def test_the_generated_corpus_needs_no_files_and_says_what_it_is():
    forward = list(read_named("toy:dev", ("en", "de"), TASKS["translate"].corpus_kind))
    assert len(forward) == 200
    assert [
        pair[::-1] for pair in read_named("toy:dev", ("de", "en"), TASKS["translate"].corpus_kind)
    ] == forward
    assert "generated" in find_manifest("toy:dev").title


def test_multi30ks_checksums_are_those_of_the_real_files(public_data):
    files = public_data("multi30k").glob("*.gz")
    checksums = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    assert manifests()["multi30k"].sha256 == checksums


def test_the_news_sets_are_found_under_their_other_endings(public_data):
    for file in public_data("newstest").iterdir():
        name = file.stem + {".en": ".eng", ".fr": ".fra"}[file.suffix]
        assert manifests()["newstest"].sha256[name] == hashlib.sha256(file.read_bytes()).hexdigest()
    pairs = read_named("newstest:newstest2013", ("en", "fr"), TASKS["translate"].corpus_kind)
    assert len(list(pairs)) == 3000


def test_a_corpus_that_comes_in_packages_says_how_to_get_it(public_data, tmp_path, monkeypatch):
    arguments = "catalogues:train", ("de", "en"), TASKS["translate"].corpus_kind
    public_data("catalogues")
    assert ("Passwort", "Password") in set(read_named(*arguments))
    monkeypatch.setenv("SEQ2RNN_DATA", str(tmp_path))
    with pytest.raises(
        UserError, match=f"pip install --no-deps --target {tmp_path}/catalogues/train"
    ):
        read_named(*arguments)
