"""Checks each request's host and size, and turns every failure into an error response."""

import asyncio
import ipaddress
import re
import traceback
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt
from seq2rnn.server.limits import MEGABYTE, Limits, Refusal
from seq2rnn.server.threads import ThreadError

STOPPED = "The server was stopped."


class Guard:
    """ASGI middleware.

    Args:
        hosts: the names that are allowed beside loopback's own, or None to allow any. A website
            can point its name at 127.0.0.1, and its scripts could then use a local server.
    """

    def __init__(self, app: ASGIApp, limits: Limits, hosts: Collection[str] | None) -> None:
        self.app, self.limits = app, limits
        self.hosts = None if hosts is None else set(map(host_name, hosts))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        # Many clients add "/translate" to an address that ends with a slash.
        scope["path"] = re.sub("//+", "/", scope["path"])
        try:
            self._check_host(headers.get("host", "localhost"))
            await self.app(scope, self._limited(receive, scope["path"], headers), send)
        except ClientDisconnect:
            pass
        except asyncio.CancelledError:  # Only a second signal cancels a request.
            await error_response(500, STOPPED)(scope, receive, send)
        except UserError as error:
            refusal = error if isinstance(error, Refusal) else Refusal(400, str(error))
            remedy = refusal.remedy if scope["path"].startswith("/page/") else None
            await error_response(refusal.status, str(error), remedy)(scope, receive, send)
        except BaseException as error:  # A panic in a Rust library is no `Exception`.
            cause = error.cause if isinstance(error, ThreadError) else error
            # The error's message is left out, since it may quote a user's text.
            frames = "".join(traceback.format_tb(cause.__traceback__))
            log.LOGGER.error(f"Error: a request failed with {type(cause).__name__}.\n{frames}")
            failure = error_response(500, "The server failed on this request. Its log says where.")
            await failure(scope, receive, send)

    def _check_host(self, header: str) -> None:
        if self.hosts is None or (name := host_name(header)) in self.hosts or is_loopback(name):
            return
        raise Refusal(
            403,
            f"This server does not answer to the name {excerpt(name)}. Use localhost, or start it "
            "with --allow-host and that name.",
        )

    def _limited(self, receive: Receive, path: str, headers: Headers) -> Receive:
        """Refuses a body by its stated length, or else as soon as too much of it has come."""
        most, what = self.limits.fields_bytes, "request"
        allowed, received = most, 0
        if path.endswith("/translate_file"):
            most, what = self.limits.file_bytes, "file"
            allowed += most

        def check(size: int) -> None:
            if size > allowed:
                raise too_large(what, most)

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        check(int(headers.get("content-length", 0)))
        return limited


def too_large(what: str, most_bytes: int) -> UserError:
    return UserError(
        f"The {what} is over the limit of {most_bytes / MEGABYTE:g} MB. Send it in parts."
    )


def error_response(status: int, message: str, remedy: dict[str, str] | None = None) -> JSONResponse:
    """The API's one form of error."""
    headers = {"Retry-After": "1"} if status == 429 else None
    body = {"error": message.encode(errors="replace").decode()}
    return JSONResponse({**body, "remedy": remedy} if remedy else body, status, headers)


def host_name(host: str) -> str:
    """Without its port, and without the scheme and path of a whole address."""
    try:
        return (urlsplit(host if "://" in host else f"//{host}").hostname or host).rstrip(".")
    except ValueError:
        return host


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
