import gzip
import hashlib
import socket
import threading

import pytest

from seq2rnn.errors import UserError
from seq2rnn.files import downloads
from seq2rnn.files.downloads import fetch
from seq2rnn.files.lines import read_lines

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


@pytest.fixture
def answer(server, monkeypatch):
    """Makes the server send these very bytes for /raw.tsv."""
    usual = server.RequestHandlerClass.do_GET

    def set_reply(reply, then=lambda: None):
        def do_get(handler):
            if handler.path != "/raw.tsv":
                return usual(handler)
            handler.wfile.write(b"HTTP/1.1 " + reply)
            return then()

        monkeypatch.setattr(server.RequestHandlerClass, "do_GET", do_get)
        return f"{server.url}/raw.tsv"

    return set_reply


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (b"202 Accepted\r\nContent-Length: 0\r\n\r\n", "answered 202"),
        (b"200 OK\r\nContent-Length: 0\r\n\r\n", "sent nothing"),
        (b"200 OK\r\nContent-Length: 16\r\n\r\n\n<!DOCTYPE html>", "sent a web page"),
        (b"200 OK\r\nContent-Length: 23\r\n\r\n<?xml ?><!--a--> <html>", "sent a web page"),
        (b"200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n", "connection broke"),
        (b"302 Found\r\nLocation: /raw.tsv\r\nConnection: close\r\n\r\n", "without end"),
    ],
)
def test_a_reply_that_is_not_the_file_is_not_kept(answer, cache, reply, message):
    with pytest.raises(UserError, match=message):
        fetch(answer(reply))
    assert not files_in(cache)


def test_a_redirect_is_followed(answer, url):
    reply = b"302 Found\r\nLocation: /pairs.tsv\r\nConnection: close\r\n\r\n"
    assert fetch(answer(reply)).read_bytes() == CONTENT


def test_small_chunks_count_by_their_real_size(answer, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 100)
    reply = b"200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + b"1\r\na\r\n" * 50 + b"0\r\n\r\n"
    assert fetch(answer(reply)).read_bytes() == b"a" * 50


def test_a_reply_of_no_stated_length_is_used_but_not_kept(answer, cache, printed):
    assert fetch(answer(b"200 OK\r\n\r\n" + CONTENT)).read_bytes() == CONTENT
    assert "may be cut off" in printed.readouterr().err and not files_in(cache)


def test_a_stall_is_given_up(answer, cache, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.05)
    ended = threading.Event()
    with pytest.raises(UserError, match="did not answer, or stopped"):
        fetch(answer(b"200 OK\r\nContent-Length: 9\r\n\r\na", lambda: ended.wait(10)))
    ended.set()
    assert not files_in(cache)


def test_a_proxy_that_is_down_is_blamed(url, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with pytest.raises(UserError, match="the proxy did not answer"):
            fetch(url)


def test_a_damaged_archive_is_not_kept(server, cache):
    server.files["/pairs.tsv.gz"] = gzip.compress(CONTENT)[:-5]
    with pytest.raises(UserError, match="cut-off or damaged"):
        list(read_lines(f"{server.url}/pairs.tsv.gz"))
    assert not files_in(cache)


def test_a_socks_proxy_gets_advice(url, monkeypatch):
    monkeypatch.setenv("http_proxy", "socks5://127.0.0.1:9")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UserError, match="a SOCKS proxy is set"):
        fetch(url)
