"""Tells a code from language by its words, where the shape alone could be either."""

import regex

from seq2rnn.text.languages import base_language
from seq2rnn.text.lazy import lazy
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.segment import GAP, Edit, Segment, Span, edited
from seq2rnn.text.stages import spans

_SIGN = lazy(regex.compile, rf"[{GAP}/_*~]")
_CANDIDATE = lazy(
    regex.compile,
    r"""0 \s (?P<word> [a-z]{1,3} | [b-df-hj-np-tv-xz]{4} | [a-z]{0,2}[A-Z]++[a-z]? )
      (?! [\w'’-] | \.\w | \s0 )                                  # 3 tsp, but not 3 of 5
    | (?<![\w/*~-]) (?:
        (?P<word>[a-z]++) [-:]0                                   # utf-8, localhost:80
      | (?:0|(?P<word>[a-z]++)) (?: /(?P<word>[a-z]++) )++        # src/main/java, $5/mo
      | \*++ (?P<word>[a-z]++)                                    # *args
      | (?P<code> _++[A-Za-z]*+ | [A-Za-z]++_++ | ~\w++~ )        # _name, even if it is known
    ) (?!\w)
    | (?P<code> 0" )                                              # inches
    """,
    regex.VERBOSE,
)
"""A 0 stands for a span that is a number."""
_AFTER_A_DASH = lazy(regex.compile, r"-(\p{Ll}{3,})-?")


def protect(segment: Segment, lexicon: Lexicon) -> Segment:
    """It comes after the markup has been set aside."""
    if not _SIGN.search(segment.text):
        return segment
    gaps, edits = segment.gaps(), []
    text = edited(segment.text, [Edit(n, n + 1, "0") for n, x in gaps.items() if _is_number(x)])
    if text.count('"') > text.count('0"'):  # Then they are quotes, and not inches.
        text = text.replace('"', "”")
    for match in _CANDIDATE.finditer(text):
        if match["code"] or _is_code(match.captures("word"), lexicon):
            start, end = match.span()
            edits.append(Edit(start, end, GAP, Span(spans.spell(segment.text, gaps, start, end))))
    return segment.edited(edits)


def release_words(segment: Segment, lexicon: Lexicon, language: str) -> Segment:
    """Gives the model a known word after a dialogue's dash, as in -dijo.

    The options of programs are English words, so in English such a span stays one.
    """
    dashed = {
        n: x for n, span in segment.gaps().items() if (x := _AFTER_A_DASH.fullmatch(span.text))
    }
    if not dashed or base_language(language) == "en":
        return segment
    return segment.edited([Edit(n, n + 1, x[0]) for n, x in dashed.items() if lexicon.knows(x[1])])


def _is_code(words: list[str], lexicon: Lexicon) -> bool:
    """One unknown word makes a code, except in a pair such as walking/trekking."""
    known = sum(map(lexicon.knows, words))
    return known == 0 if len(words) == 2 else known < len(words)


def _is_number(span: Span) -> bool:
    return span.text[-1].isdecimal() and not any(map(str.isalpha, span.text))
