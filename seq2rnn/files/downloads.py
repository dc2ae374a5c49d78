"""Files from the web, downloaded once into the user's cache folder."""

import atexit
import hashlib
import logging
import re
import shutil
import tempfile
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from seq2rnn.errors import UserError
from seq2rnn.messages import log, progress

MAX_BYTES = 8 * 10**9
CHUNK_BYTES = 2**16
TIMEOUT_SECONDS = 30
# Some servers refuse a request that doesn't say who is asking.
HEADERS = {"User-Agent": "seq2rnn", "Accept": "*/*"}

_WEB_PAGE = re.compile(
    rb"(?is)(?:\xef\xbb\xbf)?(?>\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype html|html\b|head\b)"
)
_unverified: dict[str, Path] = {}
"""The downloads that may be cut off. They are kept only until this process ends."""


def cache_folder() -> Path:
    """The platform's folder for files that can be made again, such as `~/.cache/seq2rnn`."""
    import pooch

    return Path(pooch.os_cache("seq2rnn"))


def fetch(url: str, sha256: str | None = None, destination: Path | None = None) -> Path:
    """Downloads a file unless a valid copy exists. The file gets its name once it is complete."""
    import pooch

    if url in _unverified:
        return _unverified[url]
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        path, downloader = destination or _cache_path(url), _Downloader()
        pooch.retrieve(url, sha256, fname=path.name, path=path.parent, downloader=downloader)
        if not (sha256 or downloader.is_whole):
            log.warn(f"The server gave no length for {url}, so it may be cut off, and is not kept.")
            folder = tempfile.mkdtemp()
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            path = _unverified[url] = Path(shutil.move(path, folder))
    except UserError:
        raise
    except (OSError, ValueError) as error:
        raise UserError(f"Could not download {url}: {_reason(error)}.") from error
    return path


def forget(url: str) -> None:
    """Removes a download that has turned out to be damaged, so that the next run asks again."""
    shutil.rmtree(_cache_path(url).parent, ignore_errors=True)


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
        case exceptions.ProxyError() | exceptions.InvalidProxyURL():
            return "the proxy did not answer. Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY"
        case exceptions.InvalidSchema() if "SOCKS" in str(error):
            return "a SOCKS proxy is set in the environment. Unset it, or run: pip install pysocks"
        case exceptions.TooManyRedirects():
            return "the server redirects without end"
        case exceptions.InvalidSchema():
            return "only http and https addresses work. Download the file and give its path"
        case exceptions.SSLError():
            return "no secure connection could be made"
        case exceptions.ConnectionError() | exceptions.Timeout():
            return "the server did not answer, or stopped. Check the address and the network"
        case exceptions.ChunkedEncodingError():
            return "the connection broke before the end of the file. Try again"
        case ValueError() if "SHA256" in str(error):
            return "the file is not the expected one, since its SHA-256 differs"
    return str(error).rstrip(".")


class _Downloader:
    """Replaces pooch's downloader, which keeps any reply but an error and miscounts chunks."""

    is_whole = True
    """Whether the reply had a way to show that it was cut off."""

    def __call__(self, url: str, destination: str, _: object) -> None:
        import requests

        name, received = PurePosixPath(urlsplit(url).path).name, 0
        with (
            requests.get(url, headers=HEADERS, stream=True, timeout=TIMEOUT_SECONDS) as response,
            Path(destination).open("wb") as file,
            progress.shown(f"Downloading {name}") as advance,
        ):
            if response.status_code != HTTPStatus.OK:
                raise requests.HTTPError(response=response)
            total = int(response.headers.get("Content-Length", 0))
            self.is_whole = bool(total) or "Transfer-Encoding" in response.headers
            for chunk in response.iter_content(CHUNK_BYTES):
                if not received and _WEB_PAGE.match(chunk) and not _is_page(name):
                    raise ValueError("the server sent a web page, such as a sign-in or error page")
                received += file.write(chunk)
                if max(total, received) > MAX_BYTES:
                    raise UserError(
                        f"{url} is over the limit of {MAX_BYTES / 1e9:g} GB a download."
                    )
                advance(min(received / total, 1) if total else None, f"{received / 1e6:.1f} MB")
        if not received:
            raise ValueError("the server sent nothing")


def _is_page(name: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml"))
