"""Atomic writes, which happen whole or not at all, and a lock for a folder."""

import errno
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from seq2rnn.errors import UserError
from seq2rnn.messages import log

_DRAFT = ".draft-"
_PAUSES = (0.1, 0.4, 1.5, 3) if os.name == "nt" else ()
_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.ENOSYS)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path beside `path`. The file or folder made there then replaces `path`."""
    path = path.resolve()
    draft = path.with_name(f"{_DRAFT}{os.getpid()}-{path.name}"[:100])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        for written in draft.rglob("*") if draft.is_dir() else [draft]:
            if written.is_file():
                with written.open("rb+") as file:
                    os.fsync(file.fileno())
        if draft.is_dir() and path.is_dir():  # A rename cannot replace a folder that holds files.
            old = path.rename(draft.with_name(f"{draft.name}-old"))
            draft.rename(path)
            _remove(old)
        else:
            if path.is_file():
                shutil.copymode(path, draft)
            _replace(draft, path)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        _remove(draft)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, has the file open."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(seconds)
    draft.replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[bool]:
    """Locks a folder, and yields whether that worked. The lock ends with the process."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder / ".lock", blocking=wait, fallback_to_soft=False)
            held = stack.enter_context(lock).is_locked
        except Timeout:
            held = False
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise cannot_write(folder, error) from error
            log.warn(
                f"The file system of {folder} has no locks. Run only one `fit` there at a time."
            )
            held = True
        yield held


def cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(
        f"Could not write {path}: {error.strerror or error}. What was saved before is unchanged. "
        "Check the folder's free space and permissions, then run the same command again."
    )


def remove_drafts(folder: Path, name: str | None = None) -> None:
    """Removes the temporary files that a killed process left behind, or only those of one name."""
    for draft in folder.glob(f"{_DRAFT}*"):
        if name in (None, draft.name.removeprefix(_DRAFT).partition("-")[2]):
            _remove(draft)


def _remove(path: Path) -> None:
    if os.path.isdir(path):  # noqa: PTH112  Unlike Path's methods, these never raise.
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()
