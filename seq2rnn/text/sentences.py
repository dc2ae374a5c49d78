"""Cuts a paragraph into parts that a model can translate, and joins their translations."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import regex

Fits = Callable[[str], bool]

_CHINESE_OR_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"


def _punctuation(marks: str) -> str:
    """A pattern for a run of marks that ends a stretch of text, with any closing quotes."""
    return rf"""
        (?<!{marks}) {marks}++
        (?: (?: \p{{Sentence_Break=Close}} | \s»(?!\S) )*+ (?=\s)  # before a space,
          | (?<![\p{{ASCII}}．]) [\p{{Pe}}\p{{Pf}}]*+              # or in a script that needs none
          | (?={_CHINESE_OR_JAPANESE})
        )"""


# An initial, or a capital with only consonants after it, as in Dr. and Mrs.
_ABBREVIATION = r"(?<![\w'’]) (?: \p{Cased} | [A-Z][b-df-hj-np-tv-xz]{1,3} )"
_TERMINATOR = r"\p{Sentence_Terminal}"
_SENTENCE_END = regex.compile(
    rf"""(?={_TERMINATOR}) (?! (?<={_ABBREVIATION}) \. )
    {_punctuation(_TERMINATOR)}
    (?! \s*+ [\p{{Sentence_Break=Lower}}{_TERMINATOR}] )""",
    regex.VERBOSE,
)
# Where a sentence may be cut, from the most natural place to the last resort.
_LESSER_ENDS = (
    regex.compile(_punctuation(r"[\p{Terminal_Punctuation}…–—]"), regex.VERBOSE),
    regex.compile(r"[^\S\xa0\u202f]+"),  # a space that allows a break
    regex.compile(r".\p{M}*+", regex.DOTALL),  # a letter with its accents
    regex.compile(r".", regex.DOTALL),
)

# What stands at a joint that takes no space, with a line break marking the joint.
_UNSPACED_JOINT = regex.compile(
    rf"""[。．！？，、；：] \p{{P}}* \n
    | {_CHINESE_OR_JAPANESE} \p{{P}}* \n \p{{P}}* {_CHINESE_OR_JAPANESE}""",
    regex.VERBOSE,
)
_JOINT_CHARACTERS = 8


def split_paragraph(text: str, fits: Fits) -> list[str]:
    """The text's sentences, each cut further until it fits.

    Only the spaces between parts are lost. A lone character is a part even if it does not fit.
    """
    sentences = _cut_after(_SENTENCE_END, text)
    return [part for sentence in sentences for part in _fit([sentence], fits, _LESSER_ENDS)]


def count_sentences(text: str) -> int:
    return len(_cut_after(_SENTENCE_END, text))


def join_sentences(parts: Sequence[str]) -> str:
    """Joins with a space, except within Chinese or Japanese text. Empty parts are left out."""
    parts = [part for part in parts if part]
    return "".join(parts[:1] + [_space(left, right) + right for left, right in pairwise(parts)])


def _fit(units: list[str], fits: Fits, finer_ends: Sequence[regex.Pattern]) -> Iterator[str]:
    """Halves a run of units until it fits, which keeps the parts of like size.

    A single unit that is too long is first cut into units of the next finer kind.
    """
    text = "".join(units).strip()
    if not text:
        return
    if len(text) == 1 or fits(text):
        yield text
    elif len(units) == 1:
        yield from _fit(_cut_after(finer_ends[0], text), fits, finer_ends[1:])
    else:
        middle = len(units) // 2
        yield from _fit(units[:middle], fits, finer_ends)
        yield from _fit(units[middle:], fits, finer_ends)


def _cut_after(end: regex.Pattern, text: str) -> list[str]:
    cuts = [0, *(match.end() for match in end.finditer(text)), len(text)]
    return [text[start:stop] for start, stop in pairwise(cuts) if start < stop]


def _space(left: str, right: str) -> str:
    joint = f"{left[-_JOINT_CHARACTERS:]}\n{right[:_JOINT_CHARACTERS]}"
    return "" if _UNSPACED_JOINT.search(joint) else " "
