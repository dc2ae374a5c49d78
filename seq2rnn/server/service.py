"""What all the routes share: the models, the queue, the limits and the key."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from fastapi import Request
from starlette.requests import ClientDisconnect

from seq2rnn.server.batching import Batcher
from seq2rnn.server.corrections import Corrections
from seq2rnn.server.directions import Directions, ServedDirection
from seq2rnn.server.downloads import Downloads
from seq2rnn.server.fields import F, FileFields, check_fields, read_fields
from seq2rnn.server.limits import Capacity, Limits, Refusal

T = TypeVar("T")


class Service:
    """`folder` is where temporary folders are made, for the files that users send and get.

    Args:
        corrections: the file that keeps users' corrections, if there is one.
        is_open: whether other computers can reach the server.
    """

    def __init__(
        self,
        directions: Directions,
        folder: Path,
        limits: Limits,
        api_key: str | None,
        threads: int,
        corrections: Path | None = None,
        is_open: bool = False,
    ) -> None:
        self.directions, self.folder = directions, folder
        self.limits, self.api_key = limits, api_key
        self.batcher, self.downloads = Batcher(threads), Downloads(folder, limits)
        self.requests = Capacity(limits.requests, "requests")
        self.documents = Capacity(limits.documents, "documents")
        # A document's thread mostly waits for its batches, so it must not keep another's waiting.
        self.document_threads = ThreadPoolExecutor(limits.requests + limits.documents)
        self.is_stopping = False
        self._corrections = None
        if corrections:
            self._corrections = Corrections(corrections, directions, limits.corrections_bytes)
        self.takes_corrections = bool(corrections) and (api_key is not None or not is_open)

    def can_withdraw(self, direction: ServedDirection, source: str) -> bool:
        kept = self._corrections if self.takes_corrections else None
        return kept is not None and kept.has(direction, source)

    def corrections_for(self, request: Request) -> Corrections:
        """The corrections, if this request may change them. `admit` checks its key."""
        if not self._corrections:
            raise Refusal(403, "This server keeps no corrections. Start it with --corrections.")
        if not self.takes_corrections:
            raise Refusal(403, "On a network, this server takes corrections only with --api-key.")
        # A browser lets any website post a form to a local server, but says which website it is.
        site = request.headers.get("origin", "").rpartition("://")[2]
        if self.api_key is None and site not in ("", request.headers.get("host")):
            raise Refusal(403, "Another website can send corrections only with --api-key.")
        return self._corrections

    @asynccontextmanager
    async def admit(self, request: Request, model: type[F]) -> AsyncIterator[F]:
        """Yields the checked fields, and holds the request's place in the queue meanwhile."""
        try:
            fields = await self._read(request, model)
            with (self.documents if issubclass(model, FileFields) else self.requests).taken():
                yield fields
        finally:
            await request.close()

    async def _read(self, request: Request, model: type[F]) -> F:
        fields = await read_fields(request, self.limits)
        self._check_key(fields.get("api_key"))
        return check_fields(fields, model, self.limits)

    def _check_key(self, given: object) -> None:
        """Dialect knows these two errors by their exact words."""
        if self.api_key is None:
            return
        if not given or not isinstance(given, str):
            raise Refusal(403, "Please contact the server operator to obtain an API key")
        keys = (key.encode(errors="surrogatepass") for key in (given, self.api_key))
        if not secrets.compare_digest(*keys):
            raise Refusal(403, "Invalid API key")


def service_of(request: Request) -> Service:
    return request.app.state.service


async def while_client_waits(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """Does the work, but cancels it if the client leaves. The body must have been read."""
    task = asyncio.create_task(work)
    # The only message that can still come is that the client has left.
    departure = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([task, departure], return_when="FIRST_COMPLETED")
        if not task.done():
            raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
        departure.cancel()
