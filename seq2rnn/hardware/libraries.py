"""Says in one line that a library is broken, where Python would print its traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb

from seq2rnn.errors import UserError


@contextmanager
def explaining_broken_imports() -> Iterator[None]:
    """A library that does not fit the others can raise any kind of error as it is imported."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if not (library := _library_being_imported(error)):
            raise
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            f"The library {library} cannot be imported ({type(error).__name__}: {reason}). "
            "Install seq2rnn again in a new virtual environment, to get versions that fit together."
        ) from error


def _library_being_imported(error: Exception) -> str | None:
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    modules = [x.f_globals.get("__name__", "") for x in frames if x.f_code.co_name == "<module>"]
    if isinstance(error, ImportError) and error.name:
        modules.append(error.name)
    packages = (module.partition(".")[0] for module in reversed(modules))
    return next((package for package in packages if package != "seq2rnn"), None)
