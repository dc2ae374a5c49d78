"""Recognises a translation that only repeats its source, so that the document can stay as it is."""

import regex

from seq2rnn.text.cleaning import normalise
from seq2rnn.text.stages.folding import plain_typography, remove_invisible

_QUOTE, _DASH = regex.compile(r"[\p{Quotation_Mark}ʼ´`′″]"), regex.compile(r"[\p{Pd}−]")
# French puts a space before some marks, and at times that is all there is to translate.
_SPACES_AND_PAIRS = regex.compile(r'\s++(?![:;!?])|<[a-z]\w* id="\d+">|</[a-z]\w*>')


def is_echo(translation: str, source: str) -> bool:
    """The text pipeline folds typography and capitals, and moves spaces and tags to words' ends."""
    if translation == source:
        return True
    new, old = _plain(translation), _plain(source)
    return new.lower() == old.lower() and sum(map(str.isupper, new)) <= sum(map(str.isupper, old))


def _plain(text: str) -> str:
    text = normalise(plain_typography(remove_invisible(text)), "NFKC")
    return _DASH.sub("-", _QUOTE.sub("'", _SPACES_AND_PAIRS.sub("", text)))
