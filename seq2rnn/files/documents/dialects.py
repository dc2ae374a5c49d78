"""What the libraries that show messages read in them, besides placeholders.

A file seldom names its library. So this is the syntax that is safe to assume for any of them.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from seq2rnn.files.documents.units import Code, Content, Inline, Kind
from seq2rnn.text.placeholders import BRACES
from seq2rnn.text.stages.layout import mask_markup

Found = tuple[int, int, Kind]
"""The range of a code in a text, and its kind."""

_BOUND = r" ?(?:[-+]?(?:[\d.]+|Inf)|\*) ?"
_LABEL = "(?:zero|one|two|few|many|more|other):"
_INTERVAL = re.compile(rf"\{{[\d, ]+\}}|[\[\]]{_BOUND},{_BOUND}[\[\]]|{_LABEL}")
"""The numbers that a plural form is for, as Symfony and Laravel write them before it."""
_LEADING_INTERVAL = re.compile(rf"\s*+({_INTERVAL.pattern})")
_INTERVAL_OR_ADDRESS = re.compile(rf"{_INTERVAL.pattern}|://\S++")
_BAR_OR_BRACKET = re.compile(r"(?<![|\\])\|(?!\|)|(?P<opening>[(\[{])|(?P<closing>[)\]}])")
_RANGE = r"\(\d+(?:-(?:\d+|inf))?\)\["
_BETWEEN_RANGES = re.compile(rf"^{_RANGE}|\]; ?{_RANGE}|\];?$")
"""i18next writes (1)[a dog];(2-inf)[dogs]."""

_BRACED = rf"(?:[{{}}]++|\{{{BRACES}\}}|{BRACES})"
_FORMATTED = r"\{\w++, ?(?:date|time|number),[^{}']*+'[^{}]*+\}"
_LINK = r"@(?:\.\w++)?:\([\w.-]++\)"
_LITERAL = re.compile(f"(''{_BRACED}''|'{_BRACED}'|{_FORMATTED}|{_LINK})|''")
"""Its group finds syntax whose apostrophes must stay, and Vue I18n's link with brackets."""
_DOUBLED = re.compile(r"\w''[\w{]")
_QUOTING = re.compile(r"'(?=[{}#])")

_DATE_FIELD = re.compile(r"yy|YY|MM|HH|EEE|dddd|h:mm|mm:ss")
_DATE_PATTERN = re.compile(r"(?:'[^']*+'|\[[^\[\]]*+\]|[\W\d_ADEHLMQSTYZadhmsxyz]|(?<=D)o)++")


class Dialect(NamedTuple):
    has_plural_bars: bool = False
    """Whether any bar may part plural forms. In gettext, one inside a word is an option's."""
    has_literals: bool = False
    """Whether a text such as '{name}' is syntax, and stays with its apostrophes."""
    apostrophes: Literal["plain", "curly", "doubled"] = "plain"
    """How to keep one from turning a placeholder into text, as in ICU's l'{name}.

    Java demands doubled ones, and ICU allows them. A curly one is safe in any library.
    """
    has_ranges: bool = False
    """Whether it has i18next's intervals, which a semicolon in a translation would cut."""

    @classmethod
    def guess(cls, message: str) -> "Dialect":
        """That of a message in JSON or XLIFF, which any library may read."""
        has_ranges = bool(re.match(_RANGE, message))
        dialect = cls(not _lists_choices(message), has_literals=True, has_ranges=has_ranges)
        if _DOUBLED.search(message):
            return dialect._replace(apostrophes="doubled")
        if _QUOTING.search(_LITERAL.sub("", message)):  # Its library needs them, as in href='#'.
            return dialect
        return dialect._replace(apostrophes="curly")

    def find_separators(self, text: str) -> Iterator[Found]:
        """What stands around plural forms, each of which is a text of its own."""
        if re.match(_RANGE, text):
            yield from ((*x.span(), "break") for x in _BETWEEN_RANGES.finditer(text))
        elif "|" in text and (bars := list(self._bars(text))):
            starts = [0, *(bar + 1 for bar in bars)]
            intervals = [_LEADING_INTERVAL.match(text, start) for start in starts]
            written = [interval[1] for interval in intervals if interval]
            # In "{0} dog | {0} dogs" and in "a dog | {0} dogs", the braces are a placeholder's.
            has_placeholders = not intervals[0] or len(set(written)) < len(written)
            for bar, end, interval in zip([0, *bars], starts, intervals, strict=True):
                if interval and not (has_placeholders and interval[1].startswith("{")):
                    end = interval.end()
                if end:
                    yield bar, end, "break"

    def _bars(self, text: str) -> Iterator[int]:
        """The offsets of those that are outside markup, brackets and addresses."""
        masked = _INTERVAL_OR_ADDRESS.sub(lambda x: "0" * len(x[0]), mask_markup(text))
        depth, takes_any = 0, self.has_plural_bars or _LEADING_INTERVAL.match(text)
        for sign in _BAR_OR_BRACKET.finditer(masked):
            if sign.lastgroup:
                depth = depth + 1 if sign["opening"] else max(depth - 1, 0)
            elif not depth:
                offset = sign.start()
                follows_phrase = text[offset - 1 : offset] in (" ", ".", "!", "?")
                if takes_any or follows_phrase:
                    yield offset

    def find_literals(self, text: str) -> Iterator[Found]:
        if self.has_literals:
            yield from ((*x.span(), "value") for x in _LITERAL.finditer(text) if x[1])

    def unescaped(self, text: str) -> str:
        return text.replace("''", "'") if self.apostrophes == "doubled" else text

    def escaped(self, content: Content) -> Content:
        """The content with no sign that the library would read."""
        pieces: list[Inline] = []
        for piece, following in pairwise([*content, ""]):
            if isinstance(piece, str) and self.has_ranges:
                piece = piece.replace(";", ",")
            if isinstance(piece, str) and self.apostrophes == "doubled":
                piece = re.sub("''?", "''", piece)
            elif isinstance(piece, str) and self.apostrophes == "curly":
                piece = _QUOTING.sub("’", piece)
                if isinstance(following, Code) and following.kind == "value":
                    piece = re.sub("'$", "’", piece)
            pieces.append(piece)
        return pieces


JAVA = Dialect(has_literals=True, apostrophes="doubled")


def _lists_choices(message: str) -> bool:
    """A form that is one word starts as a word of the first does. So jpg|png has no forms."""
    first, *others = message.lower().split("|")
    initials = set(re.findall(r"\b\w", first)) if others else set()
    return any(re.fullmatch(r"[a-z]\w*", x, re.ASCII) and x[0] not in initials for x in others)


def is_date_pattern(text: str) -> bool:
    """Whether a text tells a program how to write a date, as `MMM d, yyyy` does."""
    return bool(_DATE_FIELD.search(text) and _DATE_PATTERN.fullmatch(text))
