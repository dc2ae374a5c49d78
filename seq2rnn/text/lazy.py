"""Compiles a pattern only when it is first used.

A plain sentence needs few of the stages' patterns, and compiling them all would delay every start.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar, cast

T = TypeVar("T")


def lazy(compile_: Callable[..., T], pattern: str, flags: int = 0) -> T:
    """The result has a pattern's methods, but the functions of `re` and `regex` do not take it."""
    return cast(T, _Pattern(cache(partial(compile_, pattern, flags))))


class _Pattern:
    def __init__(self, compiled: Callable[[], Any]) -> None:
        self._compiled = compiled

    def __getattr__(self, name: str) -> Any:
        """It keeps each attribute, so later calls go straight to the compiled pattern."""
        value = getattr(self._compiled(), name)
        setattr(self, name, value)
        return value
