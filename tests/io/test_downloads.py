import hashlib

import pytest

from seq2rnn.errors import UserError
from seq2rnn.io import downloads
from seq2rnn.io.downloads import fetch

CONTENT = b"Good morning.\tGuten Morgen.\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def url(server):
    server.files["/pairs.tsv"] = CONTENT
    return f"{server.url}/pairs.tsv"


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once_and_quietly(url, server, cache, capfd):
    assert fetch(url) == fetch(url)
    assert fetch(url).read_bytes() == CONTENT
    assert files_in(cache) == [fetch(url)]
    assert [request.headers["User-Agent"] for request in server.requests] == ["seq2rnn"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/a/pairs.tsv.gz?download=1", "pairs.tsv.gz"),
        ("/my%20pairs.csv", "my pairs.csv"),
        ("/..%2F..%2Fpairs.tsv", "pairs.tsv"),
        ("/", "download"),
    ],
)
def test_the_file_keeps_its_name_inside_the_cache(server, cache, path, name):
    server.files[path] = CONTENT
    assert [fetch(server.url + path)] == files_in(cache)
    assert files_in(cache)[0].name == name


def test_files_of_one_name_are_kept_apart(server):
    server.files.update({"/a/train.txt": b"a", "/b/train.txt": b"b"})
    paths = [fetch(server.url + path) for path in server.files]
    assert [path.read_bytes() for path in paths] == [b"a", b"b"]


def test_progress_is_reported(url, monkeypatch, printed):
    monkeypatch.setattr("seq2rnn.messages.progress.LOG_EVERY_SECONDS", 0)
    fetch(url)
    assert "Downloading pairs.tsv: 100%" in printed.readouterr().err


def test_a_damaged_copy_is_replaced(url, tmp_path):
    destination = tmp_path / "copy.tsv"
    destination.write_bytes(CONTENT[:5])
    assert fetch(url, CHECKSUM, destination) == destination
    assert destination.read_bytes() == CONTENT


def test_a_wrong_checksum_leaves_nothing(url, cache):
    with pytest.raises(UserError, match="SHA-256 differs"):
        fetch(url, "0" * 64)
    assert not files_in(cache)


def test_a_broken_connection_leaves_nothing(url, server, cache):
    server.withheld_bytes = 10
    with pytest.raises(UserError, match="connection broke"):
        fetch(url)
    assert not files_in(cache)


@pytest.mark.parametrize("announced", [True, False])
def test_a_file_over_the_limit_leaves_nothing(url, server, cache, monkeypatch, announced):
    if not announced:
        monkeypatch.setattr(server.RequestHandlerClass, "send_header", lambda *_: None)
    monkeypatch.setattr(downloads, "MAX_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        fetch(url)
    assert not files_in(cache)


def test_a_missing_file_gives_the_servers_answer(server):
    with pytest.raises(UserError, match=r"/absent\.tsv: the server answered 404"):
        fetch(f"{server.url}/absent.tsv")


def test_no_answer_is_explained(url, monkeypatch):
    import requests

    def offline(*arguments, **options):
        raise requests.ConnectionError

    monkeypatch.setattr(requests, "get", offline)
    with pytest.raises(UserError, match="did not answer"):
        fetch(url)


def test_other_schemes_are_refused(url):
    with pytest.raises(UserError, match="only http and https"):
        fetch(url.replace("http", "ftp"))
