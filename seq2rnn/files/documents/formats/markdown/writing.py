"""Writes a translation so that its markup is read as markup, and its text as text."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial

from seq2rnn.files.documents.formats.markdown import inline
from seq2rnn.files.documents.units import Code, Content, Inline, spell
from seq2rnn.text.words import ends_with_word

EMPHASIS = {"em": "i", "strong": "b", "s": "s", "highlight": "mark"}
"""The codes' names, by those of markdown-it's tokens."""

_TEMPLATE_START = r"(?<=\{)[{%#]"
_SPECIAL = (
    r"[\\`\[\]|]|(?<! )[*~]|[*~](?! )|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)"
    rf"|\A(?:>|[-+=#](?=[-+=#]*+(?: |\Z)))|(?<= )#(?=#*+\Z)|{_TEMPLATE_START}"
)
_LIST_NUMBER = re.compile(r"\A(\d{1,9})(?=[.)](?: |\Z))")
_CONTAINERS = re.compile(r"[\r\n][\s>]*+")
_github = cache(inline.github_parser)


def escape(text: str, escapes: Mapping[str, str]) -> str:
    """Escapes all that may be markup. `escapes` has signs that are always written in one way."""
    escapes = {"]": "&#93;", **escapes}  # Two backslashes would make a formula of [x].
    return _LIST_NUMBER.sub(r"\1\\", _escape_only(_SPECIAL, text, escapes))


def _escape_only(pattern: str, text: str, escapes: Mapping[str, str]) -> str:
    signs = "|".join([pattern, *map(re.escape, escapes)])
    return re.sub(signs, lambda sign: escapes.get(sign[0], "\\" + sign[0]), text)


class Writer:
    """Writes the translation of one unit.

    Args:
        context: Markdown that starts a block of the unit's kind, such as `# ` for a heading.
    """

    def __init__(self, source: Content, escapes: dict[str, str], context: str, env: dict) -> None:
        self.source, self.escapes, self.context, self.env = source, escapes, context, env

    def write(self, translation: Content) -> str:
        return next(self._sound_spellings(translation))

    def is_sound(self, translation: Content) -> bool:
        return any(self._sound_spellings(translation))

    def _sound_spellings(self, translation: Content) -> Iterator[str]:
        for content in (translation, _spaced(translation)):
            yield from (x for x in self._spellings(content) if self._markup(x) == self._expected)

    def _spellings(self, content: Content) -> Iterator[str]:
        """The first has no needless backslash, which a dialect may show, or take for a formula."""
        bare = spell(content, partial(_escape_only, _TEMPLATE_START, escapes=self.escapes))
        escaped = spell(content, partial(escape, escapes=self.escapes))
        if bare != escaped and self._render(bare) == self._render(escaped):
            yield bare
        yield escaped

    @cached_property
    def _expected(self) -> Counter[str]:
        return self._markup(next(self._spellings(self.source)))

    def _markup(self, text: str) -> Counter[str]:
        types = (token.type for token in inline.parse(_CONTAINERS.sub("\n", text), self.env))
        return Counter(x for x in types if x not in ("text", "text_special", "softbreak"))

    def _render(self, text: str) -> str:
        env = {"references": ChainMap({}, self.env["references"])}
        return _github().render(self.context + _CONTAINERS.sub("\n", text), env)


def _spaced(content: Content) -> Content:
    """Emphasis is read as such only with no space inside it, and not always with none outside."""
    spaced: list[Inline] = []
    for before, piece, after in zip(["", *content], content, [*content[1:], ""], strict=False):
        if isinstance(piece, str):
            if _is_emphasis(before, "open"):
                piece = piece.lstrip(" ")
            if _is_emphasis(after, "close"):
                piece = piece.rstrip(" ")
            if _is_emphasis(before, "close") and piece[:1].isalnum():
                piece = f" {piece}"
            if _is_emphasis(after, "open") and ends_with_word(piece):
                piece = f"{piece} "
        spaced.append(piece)
    return spaced


def _is_emphasis(piece: Inline, kind: str) -> bool:
    return isinstance(piece, Code) and piece.kind == kind and piece.name in EMPHASIS.values()
