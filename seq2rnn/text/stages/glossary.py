"""Finds a glossary's terms in a sentence, and checks that its translation uses them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import regex

from seq2rnn.text.cleaning import clean, normalise
from seq2rnn.text.lazy import lazy
from seq2rnn.text.scripts import caseless
from seq2rnn.text.segment import Edit, Mark, Pair, Segment, Span
from seq2rnn.text.stages import mnemonics
from seq2rnn.text.stages.casing import in_capitals
from seq2rnn.text.stages.folding import plain_typography, remove_invisible
from seq2rnn.text.stages.spans import Match
from seq2rnn.text.words import CHARACTER, LETTER, LETTER_OR_DIGIT

IsWord = Callable[[str], bool]

# Arabic and Hebrew write "and", "the" and some prepositions with the word after them.
_PROCLITICS = "(?:[وف]?(?:[بك]?ال|لل|[بكل])|[وف]|[והבכלמש]{1,3})"
_PREFIX = lazy(regex.compile, _PROCLITICS)
_LONGEST_PREFIX = 4
_TOKEN = lazy(regex.compile, rf"{LETTER_OR_DIGIT}++|{CHARACTER}")
"""Unlike `words.TOKEN`, it ends at an apostrophe or underscore, so "dog's" has the term "dog"."""
_INSIDE_WORD = lazy(regex.compile, rf"(?<={LETTER_OR_DIGIT})(?<!\b{_PROCLITICS}){LETTER_OR_DIGIT}")
_NEGATION = lazy(regex.compile, r"(?i)(?<=n)['’]t\b")  # The term "can" is not in "can't".
_LONG_ENDING = lazy(regex.compile, rf"(?:(?!\p{{M}}){LETTER}\p{{M}}*+){{4}}")
_SHORT_TERM = 3
_ABBREVIATION = lazy(regex.compile, r"\p{Lu}{2,5}s?")
"""As in US, WHO and PINs. A longer abbreviation is seldom spelled like an ordinary word."""
_KOREAN_PARTICLE = lazy(
    regex.compile, r"(?<=\p{Hangul})(?:에서|으로|에게|[은는이가을를의에로와과도만])$"
)


class Glossary:
    """A term matches whole words, in any case, but an abbreviation only in its capitals.

    An entry in the text's exact case comes before the others, and of equals the first counts.
    """

    def __init__(self, entries: Iterable[Pair], target_language: str = "") -> None:
        self._language = target_language
        self._trie: dict = {}
        for source, target in entries:
            node, entry = self._trie, Pair(clean(source), clean(target))
            for token in _TOKEN.findall(remove_invisible(entry.source)):
                node = node.setdefault(_normalised(token), {})
            node.setdefault(None, []).append(entry)

    def find(self, text: str, is_word: IsWord) -> Iterator[Match]:
        """Every occurrence, overlapping ones too. A span's text is the term's translation.

        If a term holds a menu's access key, its translation gets the key.

        Args:
            is_word: whether the language has a word. In a text that is all in capitals, this
                tells "CONTACT US" from "SAVE PDF".
        """
        if not (key := mnemonics.find(text)):
            yield from self._find(text, is_word)
            return
        source, sign = mnemonics.set_aside(Segment(text)), key.start()
        for start, end, term in self._find(source.text, is_word):
            if start <= sign < end:
                term = term._replace(text=mnemonics.restore(Segment(term.text), source).text)
            start, end = (n + 1 if n > sign else n for n in (start, end))
            yield Match(start, end, term)

    def _find(self, text: str, is_word: IsWord) -> Iterator[Match]:
        tokens = list(_TOKEN.finditer(text))
        is_shouted = text.isupper() and " " in text
        for first in range(len(tokens)):
            node, start = self._trie, self._start_of_term(tokens[first])
            for last in range(first, len(tokens)):
                token = tokens[last]
                word_start = max(start, token.start())
                word = text[word_start : token.end()]
                if _normalised(word) not in node:  # A particle is written with the word before it.
                    word = _KOREAN_PARTICLE.sub("", word)
                if not (node := node.get(_normalised(word), {})):
                    break
                end = word_start + len(word)
                if None not in node or _NEGATION.match(text, end):
                    continue
                written = text[start:end]
                if is_shouted and _ABBREVIATION.fullmatch(written) and is_word(written.lower()):
                    written = written.lower()
                if entry := _choose_entry(node[None], written):
                    shouted = text[start:end].isupper() and not entry.source.isupper()
                    term = in_capitals(entry.target, self._language) if shouted else entry.target
                    yield Match(start, end, Span(term, "term"))

    def _start_of_term(self, token: regex.Match[str]) -> int:
        """Where a term may start in the token: at its start, or else after a prefix."""
        word = token[0]
        for length in range(min(len(word), _LONGEST_PREFIX + 1)):
            may_start = length == 0 or _PREFIX.fullmatch(word[:length])
            if may_start and _normalised(word[length:]) in self._trie:
                return token.start() + length
        return token.start()


def _choose_entry(entries: list[Pair], written: str) -> Pair | None:
    """Chooses among entries whose sources differ from the text only in case."""
    exact = (entry for entry in entries if _plain(entry.source) == _plain(written))
    others = (entry for entry in entries if not _ABBREVIATION.fullmatch(entry.source))
    return next(chain(exact, others), None)


def mark_terms(segment: Segment, matches: Iterable[Match]) -> Segment:
    return segment._replace(terms=tuple(Mark(a, b, span.text) for a, b, span in matches))


def substitute_terms(output: Segment) -> Segment:
    """Puts each term in place of the words that the model translated it with."""
    return output.edited([Edit(term.start, term.end, term.opening) for term in output.terms])


def missing_terms(terms: Iterable[str], translation: str) -> set[str]:
    """The terms that a translation has less often than its source."""
    return {term for term, count in Counter(terms).items() if count_term(term, translation) < count}


def count_term(term: str, text: str) -> int:
    """A term must start a word, but it may have an ending, or be the first part of a compound.

    A very short term starts many words by chance, as Art does Artikel, so its ending must be short.
    """
    term, text = (_normalised(mnemonics.set_aside(Segment(x)).text) for x in (term, text))
    is_short = len(term) <= _SHORT_TERM and term.upper() != term
    everywhere = re.finditer(re.escape(term), text)
    found = [x for x in everywhere if not _INSIDE_WORD.match(text, x.start())]
    if is_short:
        found = [x for x in found if not _LONG_ENDING.match(text, x.end())]
    return len(found)


def _normalised(text: str) -> str:
    return caseless(_plain(text))


def _plain(text: str) -> str:
    return normalise(plain_typography(text), "NFKC")
