"""Keeps links to headings alive. A heading's automatic anchor changes with its words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from seq2rnn.files.documents.units import Code

_LINK = re.compile(r"""(?:\]\(|\]:|href=)\s*+["'<]?[^\s#"'<>()\[\]:]*+#([\w%.~-]++)""")
_HAS_IDS = re.compile(r"\A\+\+\+|\{\{[<%]|^#.*\{#", re.MULTILINE)
"""The signs of a page for Hugo, which drops HTML, or of any other that gives ids as {#id}."""

Links = Mapping[str, set[str]]
"""The fragments that links name, by their keys."""


def find_links(texts: Iterable[str]) -> Links:
    links = defaultdict(set)
    for text in texts:
        for fragment in map(unquote, _LINK.findall(text)):
            if re.fullmatch(r"[\w.~-]+", fragment):
                links[_key(fragment)].add(fragment)
    return links


def _key(text: str) -> str:
    """Generators differ in what they make of signs and accents, so only the letters count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower())))


class Anchors:
    """Each heading has a code, which a translation writes as the anchors that links need."""

    def __init__(self, text: str) -> None:
        self.are_attributes = bool(_HAS_IDS.search(text))
        """Whether they are written as {#id} after the heading, and not as HTML before it."""
        self._codes: dict[str, Code] = {}
        self._counts = Counter[str]()
        self._fragments: dict[str, set[str]] = defaultdict(set)

    def add(self, heading: str) -> Code:
        """Repeats of a heading are numbered from 1."""
        key, code = _key(heading), Code("break", [])
        self._codes.setdefault(f"{key}{self._counts[key] or ''}", code)
        self._counts[key] += 1
        return code

    def keep(self, links: Links) -> None:
        for key in filter(links.__contains__, self._codes):
            self._fragments[key] |= links[key]
            fragments = sorted(self._fragments[key])
            if self.are_attributes:
                self._codes[key].rewritten = [f" {{#{fragments[0]}}}"]
            else:
                self._codes[key].rewritten = [f'<a id="{x}"></a>' for x in fragments]
