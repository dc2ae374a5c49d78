"""Compares what is not language in a source and its translation, to repair or flag a difference.

The spans are sure to be there, so this looks at the text around them: its symbols and digits, its
brackets and quotes, and the words inside its links. What stays different is a `mismatch`.
"""

import re
from collections import Counter

import regex

from seq2rnn.text import coded
from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import CODE, URL
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import GAP, Edit, Segment
from seq2rnn.text.stages import enclosures

ANY_NUMBER = "0"
"""It stands for all digits among the signs that a corpus adds."""

_SIGN = lazy(regex.compile, r"\d+|[\p{S}\p{No}#%*@\\_{}‰§(\[（]")
SYNTAX = frozenset("#*<=>@\\^_`{|}~")
"""A program may read these, and a sentence says the same without them."""
_MAY_BE_A_LETTER = lazy(regex.compile, r"(?<=\p{L})[*=@^_`~](?=\p{L})")
_CODE = lazy(re.compile, rf"{URL}|{CODE}|\B[#@]\w+[#@]?", re.ASCII)
_PROSE = lazy(re.compile, rf"(?<=[\d{GAP}])%[^\W\dsd]|%\d++(?!\$)|(?<=[\w{GAP}])[:@`]")
"""What only looks like the start of a code, as in 100%ig, Turkish's %50 and {name}:lle."""
_NOT_GAPS = lazy(re.compile, f"[^{GAP}]+")

_EMPTY_PAIR = lazy(
    re.compile, rf"(?:<\w[^<>]*(?<!/)>|[(\[{coded.OPEN}])[\s.,:;!?。]*(?:</|[)\]{coded.CLOSE}])"
)


def count_signs(text: str) -> Counter[str]:
    """Each symbol, opening bracket and run of digits."""
    return Counter(sign.replace("（", "(") for sign in _SIGN.findall(text))


def reconcile(output: Segment, source: Segment, profile: TextProfile) -> Segment:
    """Both segments have gaps in place of their spans."""
    if _is_plain(output.text + source.text):
        return output
    if profile.literals:
        output = _remove_invented(output, source, profile.copying.added_signs)
    output = _end_with_colon(enclosures.remove_unpaired(output, source), source)
    is_same = _has_same_signs(output.text, source.text, profile)
    is_balanced = enclosures.is_balanced(output.text, source.text)
    return output if is_same and is_balanced else output.warned("mismatch")


def check_pairs(output: Segment, source: Segment) -> Segment:
    """In a finished translation, a pair of tags or brackets must still enclose something."""
    empty = len(_EMPTY_PAIR.findall(output.text))
    if empty and empty > len(_EMPTY_PAIR.findall(source.original)):
        return output.warned("mismatch")
    return output


def _is_plain(text: str) -> bool:
    """A quick test that most sentences pass."""
    for character in f" ,.!?-{GAP}":
        text = text.replace(character, "")
    return text.isalpha()


def _remove_invented(output: Segment, source: Segment, added_signs: str) -> Segment:
    """Removes each code that the model spelled out by itself, and then what is left of one."""
    allowed = {*source.text, *added_signs} - {":", "&"}
    while codes := [x for x in _CODE.finditer(output.text) if _is_invented(x, source, allowed)]:
        runs = (run for code in codes for run in _NOT_GAPS.finditer(output.text, *code.span()))
        output = output.edited([Edit(*run.span(), "") for run in runs])
    is_format_string = any(span.text[0] == "%" for span in source.spans)
    signs = (SYNTAX | {"%"} if is_format_string else SYNTAX) - allowed
    letters = {sign.start() for sign in _MAY_BE_A_LETTER.finditer(output.text)}
    stray = (n for n, x in enumerate(output.text) if x in signs and n not in letters)
    return output.edited([Edit(n, n + 1, "") for n in stray])


def _is_invented(code: re.Match[str], source: Segment, allowed: set[str]) -> bool:
    is_prose = _PROSE.match(code.string, code.start()) or code[0][0] in allowed & SYNTAX
    return not (is_prose or code[0] in source.text)


def _end_with_colon(output: Segment, source: Segment) -> Segment:
    """In reStructuredText, a final :: announces a block of code."""
    if not source.text.endswith("::"):
        return output
    ending = " ::" if source.text.endswith(" ::") else "::"
    return output.edited([Edit(len(output.text.rstrip(" \xa0.。:：")), len(output.text), ending)])


def _has_same_signs(output: str, source: str, profile: TextProfile) -> bool:
    """A sign may differ if it is a letter, or if the corpus's translators often add it."""
    written, read = count_signs(output), count_signs(source)
    added, lost = kinds_of(written - read), kinds_of(read - written)
    if profile.literals and "numbers" not in profile.literals:  # The corpus rewrites them.
        added, lost = added - {ANY_NUMBER}, lost - {ANY_NUMBER}
    return added <= set(profile.copying.added_signs) and lost <= set(profile.copying.letters)


def kinds_of(signs: Counter[str]) -> set[str]:
    return {ANY_NUMBER if sign.isdecimal() else sign for sign in signs}
