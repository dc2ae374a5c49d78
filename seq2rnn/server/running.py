"""Puts the routes together, opens the port, and answers on it until a signal comes."""

import asyncio
import errno
import logging
import socket
import sys
import tempfile
from collections.abc import Collection
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt
from seq2rnn.server import api, page
from seq2rnn.server.connections import Connection, make_room
from seq2rnn.server.directions import Directions
from seq2rnn.server.guard import STOPPED, Guard, error_response, is_loopback
from seq2rnn.server.limits import Limits
from seq2rnn.server.service import Service

SWITCH_SECONDS = 0.0002
"""A search needs the interpreter back after each step, and by default may wait 5 ms for it."""
CHECK_SECONDS = 0.1

_MESSAGES = {
    404: "There is nothing at this address. The page is at /, and texts are posted to /translate.",
    405: "This address does not take that method. Texts and files are sent with POST.",
}


def listen(host: str, port: int) -> socket.socket:
    """A client that comes before `serve` runs has to wait, but is not turned away."""
    try:
        # IPv4 comes first, since that is where most clients look for localhost.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            raise UserError(f"Port {port} is in use, or reserved. Give another --port.") from None
        raise UserError(
            f"--host is {excerpt(host)}, which is not an address of this computer. Give "
            "127.0.0.1 for this computer alone, or 0.0.0.0 for its networks."
        ) from None
    # Connections inherit this. Without it, each answer's body would wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    listener: socket.socket,
    directions: Directions,
    api_key: str | None,
    hosts: Collection[str],
    threads: int,
    corrections: Path | None,
) -> None:
    """A signal lets the running requests finish, and is then raised again.

    Args:
        hosts: the name that was given to listen on, and then those that a proxy may pass on.
    """
    host, port = listener.getsockname()[:2]
    is_open = not is_loopback(host) or len(hosts) > 1
    folder = Path(tempfile.gettempdir())
    service = Service(directions, folder, Limits(), api_key, threads, corrections, is_open)
    if corrections and not service.takes_corrections:
        log.warn(
            f"The corrections in {corrections} are used, but new ones are refused, since anyone "
            "on the network could send them. Give --api-key to take them."
        )
    if not is_loopback(host) and api_key is None:
        log.warn(
            f"Anyone who can reach {host} can use this server, and read its glossary and memory "
            "through it. Give --api-key to keep them out."
        )
    for direction in directions.all:  # The first search builds what later ones use.
        direction.search(["A test."], attention=True)
    server = make_server(make_app(service, hosts if is_loopback(host) else None))
    log.info(f"Serving {directions} at {_address(host, port)}. Ctrl-C stops it.")
    log.LOGGER.setLevel(logging.ERROR)  # Progress and warnings would tell of users' files.
    sys.setswitchinterval(SWITCH_SECONDS)
    server.run([listener])


def make_app(service: Service, hosts: Collection[str] | None) -> FastAPI:
    """`hosts` are the names that are allowed beside loopback's own. None allows any."""
    app = FastAPI(openapi_url=None)  # FastAPI's own pages would load scripts from elsewhere.
    app.state.service = service
    app.include_router(api.router)
    app.include_router(page.router)
    app.exception_handler(HTTPException)(_routing_error)
    app.add_middleware(Guard, service.limits, hosts)
    if service.api_key is not None:  # Without a key, any website could then use the server.
        app.add_middleware(
            CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"]
        )
    return app


async def _routing_error(request: Request, error: HTTPException) -> JSONResponse:
    response = error_response(error.status_code, _MESSAGES.get(error.status_code, error.detail))
    response.headers.update(error.headers or {})
    return response


class Server(uvicorn.Server):
    """Watches its connections, so that no client can keep it from exiting."""

    def __init__(self, config: uvicorn.Config, service: Service) -> None:
        super().__init__(config)
        self._service, self._is_closed = service, False

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        watcher = asyncio.create_task(self._watch())
        try:
            await super().serve(sockets)
        finally:
            watcher.cancel()
            self._service.downloads.clear()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """A second signal of either kind does not wait. Uvicorn has that only for Ctrl-C."""
        self.force_exit = self.should_exit
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The port stays open until the running files are finished, and can have been fetched."""
        service = self._service
        service.is_stopping = True
        while service.documents.used or service.downloads.expects_a_client():
            if self.force_exit:
                break
            await asyncio.sleep(CHECK_SECONDS)
        self._is_closed = True
        await super().shutdown(sockets)

    async def _watch(self) -> None:
        connections: set[Any] = self.server_state.connections
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            for connection in list(connections):
                if self._is_closed:  # Uvicorn misses one that was just being accepted.
                    connection.shutdown()
                if self.force_exit:
                    connection.drop(500, STOPPED)
                else:
                    connection.check()
            make_room(connections, self._service.limits)


def make_server(app: FastAPI) -> uvicorn.Server:
    """It keeps no log of requests, since a query string may hold a text or the key."""
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # It quotes damaged forms.
    service: Service = app.state.service
    protocol: Any = partial(Connection, service.limits)
    config = uvicorn.Config(
        app,
        http=protocol,
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        h11_max_incomplete_event_size=service.limits.fields_bytes,
    )
    return Server(config, service)


def _address(host: str, port: int) -> str:
    """A browser cannot open `0.0.0.0` or `::`, so those are given as the computer's name."""
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
