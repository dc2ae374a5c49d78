"""Removes the access keys from a message and its translation: `_File`, `E&xit`, `~Save` or `(_F)`.

One text alone does not show whether `hi_dden` is a word with a key or an identifier. A pair does,
because translators copy an identifier, and choose a key anew.
"""

import regex

from seq2rnn.text.segment import Pair

_IN_BRACKETS = regex.compile(r" ?[(（][_&~][\p{L}\d][)）]")
"""A translation in a script such as Chinese adds the key like this."""
_WORD_WITH_SIGN = regex.compile(
    r"""(?<![\w&~%$<])           # It does not go on from a placeholder or a tag.
    [\p{L}\p{M}]*+
    (?P<sign>[_&~]) [\p{L}\d]    # The key
    [\p{L}\p{M}\d]*+
    (?![_&~;=])                  # These would make it an identifier, an entity or a parameter.
    """,
    regex.VERBOSE,
)


def without_access_keys(pair: Pair) -> Pair:
    texts = [_without_added_key(*pair), _without_added_key(*pair.swapped())]
    words = list(map(_find, texts))
    if texts == list(pair) and not _are_keys(*words):
        return pair
    source, target = (
        text[: word.start("sign")] + text[word.end("sign") :] if word else text
        for text, word in zip(texts, words, strict=True)
    )
    return Pair(source, target)


def _without_added_key(text: str, other: str) -> str:
    added = _IN_BRACKETS.search(text)
    return text.replace(added[0], "", 1) if added and added[0].strip() not in other else text


def _find(text: str) -> regex.Match[str] | None:
    """A text has only one key. A sign that is doubled, or stands between spaces, is text."""
    words = _WORD_WITH_SIGN.findall(text)
    return _WORD_WITH_SIGN.search(text) if len(words) == 1 else None


def _are_keys(message: regex.Match[str] | None, translation: regex.Match[str] | None) -> bool:
    if any(_is_label(word) for word in (message, translation) if word):
        return True
    if not (message and translation) or message["sign"] != translation["sign"]:
        return False
    is_capitalised = message.string.lstrip(message["sign"])[0].isupper()
    is_copied = message[0] in translation.string or translation[0] in message.string
    return is_capitalised and not (is_copied or message[0].isupper())


def _is_label(word: regex.Match[str]) -> bool:
    """Hardly any identifier looks like `Sa_ve`, or is a whole text such as `_OK`."""
    plain = word[0].replace(word["sign"], "")
    is_whole_text = word[0] == word.string.rstrip(".…: ") and word[0].startswith(word["sign"])
    return (plain.istitle() and plain.isalpha()) or (is_whole_text and plain.isupper())
