"""Tells names from words. A name is copied, because a small model cannot spell it."""

from collections.abc import Iterator
from itertools import islice

import regex

from seq2rnn.text.lazy import lazy
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.profile import NameKind
from seq2rnn.text.stages.starts import TITLE, follows_title, starts_sentence
from seq2rnn.text.words import WORD

_PREFIX = lazy(regex.compile, rf"(?r)\b(?:(?P<initial>\p{{Lu}})(?:['’]|\. ?)|(?P<title>{TITLE}) )")


def find_names(text: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    """The range of each name in a truecased text."""
    for word, starts in capitalised_words(text):
        if is_name(word[0], starts, lexicon):
            yield _start_of_name(text, word.start(), lexicon), word.end()


def _start_of_name(text: str, start: int, lexicon: Lexicon) -> int:
    """A name takes in an initial, as in O'Brien, or a title that the model hardly knows."""
    prefix = _PREFIX.match(text, 0, start)
    if not prefix or prefix["initial"] in lexicon.openers:
        return start
    is_known = prefix["title"] and lexicon.is_one_piece(prefix["title"][:-1])
    return start if is_known else prefix.start()


def is_name(word: str, capital_is_expected: bool, lexicon: Lexicon) -> bool:
    """Whether a word that has kept its capital is to be copied."""
    known = lexicon.knows(word) if capital_is_expected else lexicon.knows_form(word)
    kind = "first" if capital_is_expected else "unknown"
    return not known and len(word) > 1 and kind in lexicon.name_kinds and lexicon.may_copy(word)


def is_part_of_name(
    word: regex.Match[str], beside: list[regex.Match[str]], lexicon: Lexicon
) -> bool:
    """Whether a known word stands beside a name or after a title, as Brown often does."""
    has_unknown_neighbour = any(x[0].istitle() and not lexicon.knows(x[0]) for x in beside)
    return has_unknown_neighbour or follows_title(word.string, word.start())


def kind_of(word: str, capital_is_expected: bool, lexicon: Lexicon) -> NameKind | None:
    """The kind of name that a word with a capital would be, or None if the capital is usual."""
    if len(word) == 1 or not word.istitle() or lexicon.knows_form(word):
        return None
    if capital_is_expected:
        return None if lexicon.knows(word) else "first"
    return "word" if lexicon.knows(word) else "unknown"


def capitalised_words(text: str) -> Iterator[tuple[regex.Match[str], bool]]:
    """Each word that has a capital, and whether it starts a sentence."""
    words: Iterator[regex.Match[str]] = WORD.finditer(text)
    if text[1:].islower():  # In most sentences, only the first word can have one.
        words = islice(words, 1)
    for word in words:
        if word[0] != word[0].lower():
            yield word, starts_sentence(text, word.start())
