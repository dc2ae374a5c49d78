"""What the stages know about writing systems."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import regex

from seq2rnn.text.lazy import lazy

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
"""For a character class: the scripts that put no spaces between words."""

_UNSPACED = lazy(regex.compile, f"[{UNSPACED}]")
_MIN_SHARE = 0.005


@lru_cache(maxsize=1 << 16)
def script_of(character: str) -> str | None:
    """The first word of a letter's Unicode name, such as LATIN. Other characters have none."""
    if unicodedata.category(character) not in ("Lu", "Ll", "Lt", "Lo"):
        return None
    return unicodedata.name(unicodedata.normalize("NFKC", character)[0], "?").partition(" ")[0]


def scripts_in(texts: Iterable[str]) -> list[str]:
    """The scripts that are more than a trace in the texts, the commonest first."""
    characters, counts = Counter[str](), Counter[str]()
    for text in texts:
        characters.update(text)
    for character, count in characters.items():
        if script := script_of(character):
            counts[script] += count
    return [script for script, n in counts.most_common() if n >= _MIN_SHARE * counts.total()]


def is_unspaced(text: str) -> bool:
    """Whether the text has a letter of a script without spaces."""
    return bool(_UNSPACED.search(text))


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def caseless(word: str) -> str:
    """Equal for words that differ only in case, in Turkish too."""
    return word.casefold().replace("ı", "i").replace("i\u0307", "i")
