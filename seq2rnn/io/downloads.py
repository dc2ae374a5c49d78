"""Files from the web, downloaded once into the user's cache folder."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from seq2rnn.errors import UserError
from seq2rnn.messages import progress

MAX_BYTES = 8 * 10**9
CHUNK_BYTES = 2**16
# Some servers refuse a request that doesn't say who is asking.
HEADERS = {"User-Agent": "seq2rnn", "Accept": "*/*"}


def cache_folder() -> Path:
    """The platform's folder for files that can be made again, such as `~/.cache/seq2rnn`."""
    import pooch

    return Path(pooch.os_cache("seq2rnn"))


def fetch(url: str, sha256: str | None = None, destination: Path | None = None) -> Path:
    """Downloads a file unless a valid copy exists. The file gets its name once it is complete."""
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        path = destination or _cache_path(url)
        with progress.shown(f"Downloading {path.name}") as advance:
            downloader = pooch.HTTPDownloader(
                progressbar=_Meter(url, advance), chunk_size=CHUNK_BYTES, headers=HEADERS
            )
            pooch.retrieve(url, sha256, fname=path.name, path=path.parent, downloader=downloader)
    except UserError:
        raise
    except (OSError, ValueError) as error:
        raise UserError(f"Could not download {url}: {_reason(error)}.") from error
    return path


def _cache_path(url: str) -> Path:
    """Each URL gets its own folder, so that the file can keep its name, which shows its format."""
    name = PurePosixPath(unquote(urlsplit(url).path).replace("\\", "/")).name
    folder = cache_folder() / "downloads" / hashlib.sha256(url.encode()).hexdigest()[:16]
    return folder / (name if name.strip(".") else "download")


def _reason(error: Exception) -> str:
    """A short, plain reason in place of the HTTP library's nested exceptions."""
    from requests import exceptions

    match error:
        case exceptions.HTTPError(response=response) if response is not None:
            return f"the server answered {response.status_code} {response.reason}"
        case exceptions.InvalidSchema():
            return "only http and https addresses work. Download the file and give its path"
        case exceptions.SSLError():
            return "no secure connection could be made"
        case exceptions.ConnectionError() | exceptions.Timeout():
            return "the server did not answer. Check the address and the network"
        case exceptions.ChunkedEncodingError():
            return "the connection broke before the end of the file. Try again"
        case ValueError() if "SHA256" in str(error):
            return "the file is not the expected one, since its SHA-256 differs"
    return str(error).rstrip(".")


@dataclass
class _Meter:
    """The progress bar that pooch updates. It counts the bytes, so it also enforces the limit."""

    url: str
    advance: progress.Advance
    total: int = 0
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        if max(self.total, self.received) > MAX_BYTES:
            raise UserError(f"{self.url} is over the limit of {MAX_BYTES / 1e9:g} GB a download.")
        done = min(self.received / self.total, 1) if self.total else None
        self.advance(done, f"{self.received / 1e6:.1f} MB")

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        """Does nothing. `progress.shown` opened the bar, and closes it."""
