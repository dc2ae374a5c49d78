"""Where a sentence starts, by what the corpus shows, even if no clear full stop comes before it."""

from itertools import pairwise

import regex

from seq2rnn.text.coded import CLOSE
from seq2rnn.text.lazy import lazy
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.stages.markup import EMOJI
from seq2rnn.text.words import WORD

TITLE = r"\p{Lu}[b-df-hj-np-tv-xz]{1,2}\."
"""An abbreviation such as Mr. or Dr., which has no vowel. What follows it starts no sentence."""
MAX_LABEL_WORDS = 3
MIN_WORDS_BEFORE = 3

_AFTER_A_TITLE = lazy(regex.compile, rf"(?<=\b{TITLE} )")
_AFTER_AN_END = lazy(regex.compile, r"""(?<=(?:^|[.!?:] )[^\w\x01]{0,9}|(?:^|\s)["'“„«(])""")
_COLON = rf":(?=[*_]*+\s|</|{CLOSE})|："
"""Markup may close after it. The colon of a time or of a smiley is none."""
_LABEL = lazy(
    regex.compile, rf"(?:[^\s:：]++\s){{0,{MAX_LABEL_WORDS - 1}}}[^\s:：]{{1,40}}+\s?(?:{_COLON})"
)
_NEXT_WORD = lazy(regex.compile, rf"(?:{WORD.pattern})(?=[, ])")
_TITLE_CASE = lazy(regex.compile, r"(?<=\b\p{Lu}\p{Ll}+)")
"""A word in this case whose full stop ended no sentence is an abbreviation, such as Prof."""
_BETWEEN_SPACES = lazy(regex.compile, r"\S+")
_JOINT = lazy(
    regex.compile,
    rf"(?<=\w)(?:(?P<stop> ?\.)|[^\w\s]?(?P<emoji> ?(?![©®™])(?:{EMOJI}))|[,;])? (?=\p{{Lu}})",
)


def starts_sentence(text: str, offset: int) -> bool:
    """Whether a word at this offset would have a capital anyway, as at the start of a quotation."""
    return offset == 0 or bool(
        _AFTER_AN_END.match(text, offset) and not follows_title(text, offset)
    )


def follows_title(text: str, offset: int) -> bool:
    return bool(_AFTER_A_TITLE.match(text, offset))


def end_of_label(text: str) -> int | None:
    """The offset after the colon of a leading label, such as "Note:" or a speaker's name."""
    match = _LABEL.match(text) if ":" in text or "：" in text else None
    return match.end() if match and WORD.search(match[0]) else None


def likely_ends(text: str, lexicon: Lexicon) -> list[int]:
    """The ends of the sentences that are followed by a word which often opens one.

    Where only a space or a comma parts the two, the word before must be able to end a sentence.
    """
    if text[1:].islower():
        return []
    ends = [0]
    for joint in _JOINT.finditer(text):
        following = _NEXT_WORD.match(text, joint.end())
        if not following:
            continue
        if joint["emoji"]:
            is_end = lexicon.is_lower_case_word(following[0])
        elif joint["stop"]:
            is_end = following[0] in lexicon.openers and not _TITLE_CASE.match(text, joint.start())
        else:
            is_end = following[0] in lexicon.openers and _may_end(
                text, ends[-1], joint.end() - 1, lexicon
            )
        if is_end:
            ends.append(joint.end() - 1)
    return ends[1:]


def phrase_starts(text: str, lexicon: Lexicon) -> list[int]:
    """Where a run of the words that end no sentence starts, such as "and a" or "in the"."""
    words = pairwise(_BETWEEN_SPACES.finditer(text))
    return [
        b.start()
        for a, b in words
        if b[0] in lexicon.non_final and a[0].lower() not in lexicon.non_final
    ]


def _may_end(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """An unusual capital before or after the opener shows that it is in a name or a heading."""
    before, after = text[max(start, end - 200) : end].split(), text[end : end + 100].split()
    if len(before) < MIN_WORDS_BEFORE or len(after) < 2:
        return False
    neighbours = (word.rstrip(".,;!?") for word in (before[-1], after[1]))
    is_usual = all(x.islower() or lexicon.knows_form(x) for x in neighbours)
    return is_usual and before[-1] not in lexicon.non_final
