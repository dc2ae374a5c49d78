import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
import requests
from fastapi import Request

from seq2rnn import cli
from seq2rnn.hardware import signals
from seq2rnn.server import running
from seq2rnn.server.limits import Refusal


@pytest.fixture
def model(word_model, monkeypatch):
    """What the command gets for any MODEL."""
    translator = word_model()
    monkeypatch.setattr("seq2rnn.cli.options.metadata_of", lambda _: translator.spec.metadata)
    monkeypatch.setattr("seq2rnn.runs.loading.load", lambda *_, **__: translator)
    return translator


def test_sigterm_lets_a_request_finish_and_no_text_is_logged(model, monkeypatch, until, capfd):
    servers, make_server = [], running.make_server
    monkeypatch.setattr(
        running, "make_server", lambda x: servers.append(make_server(x)) or servers[0]
    )
    monkeypatch.setenv("SEQ2RNN_API_KEY", "sesame")

    def use(pool):
        until(lambda: servers and servers[0].started)
        try:
            port = servers[0].servers[0].sockets[0].getsockname()[1]
            url = f"http://127.0.0.1:{port}/translate?source=en&target=de&q=The+dog+sees+cat."
            assert requests.post(url).status_code == 403
            model.backend.free.clear()
            model.backend.busy.clear()
            answer = pool.submit(requests.post, f"{url}&api_key=sesame")
            assert model.backend.busy.wait(20)
        finally:
            os.kill(os.getpid(), signal.SIGTERM)
        until(lambda: not servers[0].servers[0].is_serving())
        model.backend.free.set()
        return answer.result().json()

    with ThreadPoolExecutor() as pool, signals.handled_by(signals.stop):
        client = pool.submit(use, pool)
        assert cli.run(["serve", "run", "--port", "0", "--keep", "cat"]) == 143
    assert client.result() == {"translatedText": "Der köter sieht cat."}
    out, err = capfd.readouterr()
    assert (out, len(err.splitlines())) == ("", 1)
    assert err.startswith("Serving en to de at http://127.0.0.1:")


@pytest.mark.parametrize(("key", "warns"), [([], True), (["--api-key", "sesame"], False)])
def test_a_wider_address_without_a_key_gets_a_warning(model, monkeypatch, capsys, key, warns):
    """The socket is on loopback, and only claims not to be."""
    monkeypatch.setattr(socket.socket, "getsockname", lambda _: ("0.0.0.0", 5000))
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    assert cli.run(["serve", "run", "--port", "0", *key]) == 0
    assert ("Warning: Anyone who can reach" in capsys.readouterr().err) == warns


@pytest.mark.parametrize(
    ("host", "options", "is_refused"),
    [
        ("127.0.0.1", [], False),
        ("0.0.0.0", [], True),
        ("127.0.0.1", ["--allow-host", "proxy.example"], True),
        ("0.0.0.0", ["--api-key", "sesame"], False),
    ],
)
def test_a_network_can_send_corrections_only_with_a_key(
    model, monkeypatch, capsys, tmp_path, host, options, is_refused
):
    """The socket is on loopback, and only claims not to be."""
    services = []
    monkeypatch.setattr(socket.socket, "getsockname", lambda _: (host, 5000))
    monkeypatch.setattr(
        "uvicorn.Server.run", lambda x, _: services.append(x.config.app.state.service)
    )
    file = str(tmp_path / "fixes.csv")
    assert cli.run(["serve", "run", "--port", "0", "--corrections", file, *options]) == 0
    assert ("new ones are refused" in capsys.readouterr().err) == is_refused
    with pytest.raises(Refusal, match="--api-key") if is_refused else nullcontext():
        services[0].corrections_for(Request({"type": "http", "headers": []}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--api-key", ""], "--api-key is empty"),
        (["other", "--with", "third"], "--with makes an ensemble with one MODEL"),
        (["--host", "a" * 99], "not an address of this computer"),
        (["--corrections", "."], "Give a file"),
        (["--corrections", "a.csv", "--memory", "a.csv"], "is also the memory"),
        ([], "is in use"),
    ],
)
def test_mistakes_are_explained(model, site, capsys, arguments, message):
    assert cli.run(["serve", "run", "--port", str(site.port), *arguments]) == 2
    assert message in capsys.readouterr().err


def test_other_commands_start_without_the_servers_libraries():
    script = "import sys, seq2rnn.cli; print({'fastapi', 'uvicorn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
