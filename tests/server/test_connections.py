"""Clients that pause, trickle or never read, on plain sockets."""

import json
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

import pytest

from seq2rnn.server.connections import CONNECTION_BYTES

HEAD = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n"
UPLOAD = (
    b"POST /translate_file HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n"
    b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
    b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
)
unfinished = pytest.mark.parametrize(
    "start", [b"POST /translate?q=", HEAD, UPLOAD], ids=["address", "body", "file"]
)


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def send(site, data):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 20))
            client.sendall(data)
            return client

        yield send


def error_of(client):
    with HTTPResponse(client) as response:
        response.begin()
        return response.status, json.load(response)["error"]


@unfinished
def test_unfinished_requests_make_room_for_prompt_ones(own_site, connect, until, start):
    site = own_site(unfinished_bytes=3 * CONNECTION_BYTES + 500_000)
    connections = site.server.server_state.connections
    first = connect(site, start + b"a" * 600_000)
    until(lambda: any(x.held_bytes > CONNECTION_BYTES + 600_000 for x in list(connections)))
    connect(site, start + b"a" * 200_000)
    status, message = error_of(first)
    assert (status, "unfinished requests" in message) == (429, True)
    assert site.translate("The dog.", padding="a" * 300_000).ok


def test_connections_that_send_nothing_count_too(own_site, connect):
    site = own_site(unfinished_bytes=5 * CONNECTION_BYTES)
    clients = [connect(site, b"") for _ in range(10)]
    assert [client.recv(1) for client in clients[:5]] == [b""] * 5
    assert site.translate("The dog.").ok


@unfinished
def test_a_silent_client_is_dropped(own_site, connect, start):
    client = connect(own_site(silent_seconds=0.05), start)
    assert error_of(client) == (400, "The rest of the request never came. Send it again.")


def test_a_client_that_waits_for_the_model_is_not_dropped(own_site, connect, until):
    site = own_site(silent_seconds=0.2)
    site.backend.free.clear()
    client = connect(site, b"POST /translate?q=The+dog.&source=en&target=de HTTP/1.0\r\n\r\n")
    assert site.backend.busy.wait(20)
    assert error_of(connect(site, HEAD))[0] == 400
    site.server.should_exit = True
    until(lambda: not site.server.servers[0].is_serving())
    site.backend.free.set()
    assert b" 200 " in client.recv(20)


@unfinished
def test_a_trickling_client_does_not_keep_the_server_alive(own_site, connect, until, start):
    site = own_site()
    client = connect(site, start)
    until(lambda: site.server.server_state.connections)
    site.ask_to_stop()

    def has_stopped():
        with suppress(ConnectionError):
            client.send(b"a")
        return not site.thread.is_alive()

    until(has_stopped)


def test_a_client_that_never_reads_does_not_keep_the_server_alive(own_site, connect, until):
    site = own_site()
    address = site.upload("a.txt", "The dog.").json()["translatedFileUrl"].removeprefix(site.url)
    site.service.downloads.find(address.split("/")[1]).path.write_bytes(bytes(20_000_000))
    assert connect(site, f"GET /{address} HTTP/1.0\r\n\r\n".encode()).recv(12) == b"HTTP/1.1 200"
    site.ask_to_stop()
    until(lambda: not site.thread.is_alive())
