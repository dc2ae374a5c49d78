"""What all the routes share: the models, the queue, the limits and the key."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Request

from seq2rnn.server.batching import Batcher
from seq2rnn.server.directions import Directions
from seq2rnn.server.downloads import Downloads
from seq2rnn.server.fields import F, FileFields, check_fields, read_fields
from seq2rnn.server.limits import Capacity, Limits, Refusal


class Service:
    """`folder` is for the files that users send and get. Its owner removes it."""

    def __init__(
        self,
        directions: Directions,
        folder: Path,
        limits: Limits,
        api_key: str | None,
        threads: int,
    ) -> None:
        self.directions, self.folder = directions, folder
        self.limits, self.api_key = limits, api_key
        self.batcher, self.downloads = Batcher(threads), Downloads(folder, limits)
        self.requests = Capacity(limits.requests, "requests")
        self.documents = Capacity(limits.documents, "documents")

    @asynccontextmanager
    async def admit(self, request: Request, model: type[F]) -> AsyncIterator[F]:
        """Yields the checked fields, and holds the request's place in the queue meanwhile."""
        try:
            fields = await read_fields(request, self.limits)
            self._check_key(fields.get("api_key"))
            with (self.documents if model is FileFields else self.requests).taken():
                yield check_fields(fields, model, self.limits)
        finally:
            await request.close()

    def _check_key(self, given: object) -> None:
        if self.api_key is None:
            return
        if not given or not isinstance(given, str):
            raise Refusal(403, "This server needs a key. Give it in the field `api_key`.")
        keys = (key.encode(errors="surrogatepass") for key in (given, self.api_key))
        if not secrets.compare_digest(*keys):
            raise Refusal(403, "The key in `api_key` is not this server's.")


def service_of(request: Request) -> Service:
    return request.app.state.service
