"""The server's limits, and the error with which it refuses a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from seq2rnn.errors import UserError

MEGABYTE = 1_000_000


class Limits(NamedTuple):
    characters: int = 100_000
    """In all the texts of a request, or in one segment of a document."""
    texts: int = 2000
    """In a request's list."""
    fields_bytes: int = 2 * MEGABYTE
    """In a request, without its file. JSON may spell a character with twelve bytes."""
    file_bytes: int = 20 * MEGABYTE
    requests: int = 256
    """How many requests for text may wait or run at once."""
    documents: int = 4
    """How many files may be translated at once."""
    unfinished_bytes: int = 100 * MEGABYTE
    """In all the requests that are still being sent, and the answers that are still being read."""
    silent_seconds: float = 30
    """How long a client may pause while it sends a request or reads an answer."""
    grace_seconds: float = 5
    """How long a server that is stopping waits for a client to send, to read or to fetch a file."""
    download_seconds: float = 30 * 60
    download_bytes: int = 500 * MEGABYTE
    """Of all the translated files that are kept. Beyond this, the oldest expire early."""
    corrections_bytes: int = 10 * MEGABYTE


class Refusal(UserError):
    """A user's error with an HTTP status of its own. Any other `UserError` has the status 400.

    `remedy` tells the page what it can offer to its user.
    """

    def __init__(self, status: int, message: str, **remedy: str) -> None:
        super().__init__(message)
        self.status, self.remedy = status, remedy


class Capacity:
    """Counts the work that is under way, and refuses more at once if there is no room for it."""

    def __init__(self, most: int, name: str) -> None:
        self.most, self.name, self.used = most, name, 0

    @contextmanager
    def taken(self) -> Iterator[None]:
        if self.used >= self.most:
            raise Refusal(
                429,
                f"The server is busy with its limit of {self.most} {self.name}. Try again shortly.",
            )
        self.used += 1
        try:
            yield
        finally:
            self.used -= 1
