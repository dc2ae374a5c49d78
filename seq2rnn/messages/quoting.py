"""Quotes text from the user's files in messages, and shortens it to a readable length."""

from collections.abc import Collection
from itertools import islice

MAX_CHARACTERS = 80
MAX_ITEMS = 20


def excerpt(text: str, most: int = MAX_CHARACTERS) -> str:
    return repr(text if len(text) <= most else text[:most] + "...")


def listing(items: Collection[str]) -> str:
    shown = ", ".join(map(excerpt, islice(items, MAX_ITEMS))) or "none"
    return shown if len(items) <= MAX_ITEMS else f"{shown} and {len(items) - MAX_ITEMS} more"
