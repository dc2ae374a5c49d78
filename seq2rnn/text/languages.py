"""Recognises a language under its many codes and names."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from seq2rnn.text.cleaning import normalise
from seq2rnn.text.lazy import lazy

# ISO 639 keeps these apart, but what is labelled Norwegian is nearly always Bokmål.
_SAME_IN_PRACTICE = {"nb": "no"}
_LONGEST_TAG = 64  # langcodes recurses once for each subtag.
_ORDINARY_ENDINGS = ("gz", "out", "ref", "src", "tgt", "tok", "trg", "txt", "xz", "zip")
_SCRIPT_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl"}
_NUMBERED_SUFFIX = lazy(re.compile, r"(?<=^[a-z]{2})[-_]\d\d$|(?<=^[a-z]{3})[-_]\d\d$")
"""Translation tools number the variants of a language, as in `DA-01`."""
_REMARK = lazy(re.compile, r"\([^()]*\)")
_PART_OF_NAME = lazy(re.compile, r"[^\s_\ud800-\udfff]+")
"""It has no surrogate, since the table of names cannot be asked for one."""


class Direction(NamedTuple):
    """Two languages, as the user wrote them."""

    source: str
    target: str

    @property
    def reverse(self) -> "Direction":
        return Direction(self.target, self.source)

    def __str__(self) -> str:
        return f"{self.source} to {self.target}"


def find_language(language: str, labels: Collection[str]) -> str | None:
    """The label that is this language's very tag, or else the only one that names it.

    So a model may have both `pt-BR` and `pt-PT`, while `en` finds `en-GB`.
    """
    exact = [x for x in labels if _plain_tag(x) == _plain_tag(language)]
    found = set(exact or [x for x in labels if names_language(x, language)])
    return found.pop() if len(found) == 1 else None


def _plain_tag(tag: str) -> str:
    return tag.casefold().replace("_", "-")


def names_language(label: str, language: str) -> bool:
    """Whether a column header, a TMX tag or a file suffix stands for the language.

    Region and script are ignored, so `en-GB` and `en-US` both name `en`, and each other.
    """
    return base_language(label) == base_language(language)


def exact_language(label: str) -> str:
    """It is the same for `es`, `spa` and `Spanish`, but not for `es-MX` or a close relative."""
    import langcodes

    tag = _plain_tag(label)
    code = tag if _base_code(tag) else _code_for_name(tag)
    if not (code.isalpha() and _base_code(code)):
        return tag
    return langcodes.Language.get(code, normalize=False).to_alpha3()


def is_language_code(ending: str) -> bool:
    """Whether a file's ending is a language's code, and none of those that corpora often have."""
    return ending.casefold() not in _ORDINARY_ENDINGS and _base_code(ending) is not None


def is_major_language(label: str) -> bool:
    """Whether it names a language with a two-letter code. Most short words name some other."""
    return len(_base_code(base_language(label)) or "") == 2


@lru_cache(maxsize=1024)
def base_language(language: str) -> str:
    """The shortest code of a language given by code or name: `zh` for `cmn` or `Chinese`.

    One that is in no registry comes back in lower case, so that it still equals itself.
    """
    language = normalise(language).strip().casefold()
    code = _base_code(_NUMBERED_SUFFIX.sub("", language))
    return code or _base_code(_code_for_name(language)) or language


def usual_script(tag: str) -> str | None:
    """The script that a tag states or implies, as ISO 15924 names it: `Hant` for `zh-TW`."""
    import langcodes

    code, _, modifier = tag.partition("@")  # gettext writes sr@latin and de_DE.UTF-8.
    code = code.partition(".")[0]
    usual = langcodes.get(code).maximize().script if _base_code(code) else None
    return _SCRIPT_MODIFIERS.get(modifier, usual)


def scripts_differ(first: str, second: str) -> bool:
    """`zh-TW` and `zh-CN` differ, but a bare `zh` may be either."""
    return len({usual_script(x) for x in (first, second) if re.search("[-_@]", x)} - {None}) > 1


def regions_differ(first: str, second: str) -> bool:
    """`pt-BR` and `pt-PT` differ, but a bare `pt` may be either."""
    import langcodes

    return len({langcodes.get(x).territory for x in (first, second) if _base_code(x)} - {None}) > 1


def _base_code(tag: str) -> str | None:
    import langcodes

    if len(tag) > _LONGEST_TAG or not langcodes.tag_is_valid(tag):
        return None
    code = langcodes.get(tag).prefer_macrolanguage().language
    return code and _SAME_IN_PRACTICE.get(code, code)


def _code_for_name(name: str) -> str:
    """Looks up a whole name, in any language. Registries often invert one: `Batak Toba`."""
    from language_data.names import normalize_name

    letters = (x for x in normalise(name, "NFD") if not unicodedata.combining(x))
    for spelling in (name, _REMARK.sub("", name), "".join(letters)):
        words = _PART_OF_NAME.findall(normalize_name(spelling))
        for order in (words, words[::-1]):
            key = " ".join(order)
            if codes := _names("und").get(key) or _names("en").get(key):
                return codes[0].decode()
    return "und"


@cache
def _names(language: str) -> Mapping[str, list[bytes]]:
    """The table behind `langcodes.find`, which itself matches prefixes and so finds `index`.

    That of `und` has the names in all languages, but for a few that two languages share.
    """
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(data_filename(f"trie/{language}/name_to_language.marisa"))
