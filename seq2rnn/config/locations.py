"""The three ways to say where data is: a URL, a `corpus:split` name or a path."""

import re

# Both need two characters before the colon, since one alone is a Windows drive.
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_CORPUS_NAME = re.compile(r"[a-z][\w-]+:[\w-]+", re.IGNORECASE | re.ASCII)


def is_url(location: str) -> bool:
    """Whether the location opens with a scheme, as `https://example.org/pairs.tsv` does."""
    return bool(_URL.match(location))


def is_corpus_name(location: str) -> bool:
    """Whether the location has the form of `multi30k:val`. A dot or a slash makes it a path."""
    return bool(_CORPUS_NAME.fullmatch(location))
