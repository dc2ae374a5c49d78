"""Bounds what clients can make the server hold or wait for, while it is their turn.

It is a client's turn until its whole request has come, and again once the answer has begun. The
routes cannot see all of that time, so this is done on the connections.
"""

import time
from http import HTTPStatus
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from seq2rnn.server.guard import error_response
from seq2rnn.server.limits import Limits

CONNECTION_BYTES = 200_000
"""The bytes that an empty connection counts as. This also bounds the number of open sockets."""


class Connection(H11Protocol):
    def __init__(self, limits: Limits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._limits, self._is_stopping = limits, False
        self._received = self._unsent = 0
        self._turn_began = self._last_active = time.monotonic()

    @property
    def is_clients_turn(self) -> bool:
        is_working = self.conn.our_state is h11.SEND_RESPONSE
        return not is_working or self.conn.their_state is h11.SEND_BODY

    @property
    def held_bytes(self) -> int:
        """A body that is over the limit is thrown away as it comes."""
        kept = min(self._received, self._limits.fields_bytes + self._limits.file_bytes)
        return CONNECTION_BYTES + kept + self._unsent

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        self._last_active = time.monotonic()
        super().data_received(data)
        if self._received > CONNECTION_BYTES:  # Large requests come faster than the checks do.
            make_room(self.connections, self._limits)

    def resume_writing(self) -> None:
        self._last_active = time.monotonic()
        super().resume_writing()

    def on_response_complete(self) -> None:
        self._received = 0
        self._turn_began = self._last_active = time.monotonic()
        super().on_response_complete()

    def shutdown(self) -> None:
        if not self._is_stopping:
            self._is_stopping, self._turn_began = True, time.monotonic()
            super().shutdown()

    def check(self) -> None:
        """Drops a client that has been silent for too long, or that holds up the server's exit."""
        now, unsent = time.monotonic(), self.transport.get_write_buffer_size()
        if unsent != self._unsent:
            self._unsent, self._last_active = unsent, now
        if not self.is_clients_turn:
            self._turn_began = self._last_active = now
        elif now - self._last_active > self._limits.silent_seconds:
            self.drop(400, "The rest of the request never came. Send it again.")
        elif self._is_stopping and now - self._turn_began > self._limits.grace_seconds:
            self.drop(503, "The server is stopping. Send the request again later.")

    def burden(self) -> float:
        """How much it holds, times how long it has done so."""
        return self.held_bytes * (time.monotonic() - self._turn_began)

    def drop(self, status: int, message: str) -> None:
        """Closes it at once. A request that has no answer yet gets this error."""
        if self._received and self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            self.transport.write(_spell_error(status, message))
        self.transport.abort()
        self.connections.discard(self)


def make_room(connections: set[Any], limits: Limits) -> None:
    """Drops the most burdensome clients, so that those who send promptly are always served."""
    waiting: list[Connection] = [x for x in connections if x.is_clients_turn]
    held = sum(x.held_bytes for x in waiting)
    while held > limits.unfinished_bytes:
        waiting.remove(worst := max(waiting, key=Connection.burden))
        held -= worst.held_bytes
        worst.drop(429, "The server is busy with unfinished requests. Try again shortly.")


def _spell_error(status: int, message: str) -> bytes:
    response = error_response(status, message)
    lines = [f"HTTP/1.1 {status} {HTTPStatus(status).phrase}", "connection: close"]
    lines += [f"{name}: {value}" for name, value in response.headers.items()]
    return "\r\n".join([*lines, "", ""]).encode() + response.body
