"""Protects what is shaped like language, but is a code or a unit because its word is unknown."""

import regex

from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.segment import GAP, Edit, Segment, Span, edited
from seq2rnn.text.stages import spans

_SIGN = regex.compile(rf"[{GAP}/_*~]")
_CANDIDATE = regex.compile(
    r"""0 \s (?P<word> [a-z]{1,3} | [b-df-hj-np-tv-xz]{4} | [a-z]{0,2}[A-Z]++[a-z]? )
      (?! [\w'’-] | \.\w | \s0 )                                  # 3 tsp, but not 3 of 5
    | (?<![\w/*~-]) (?:
        (?P<word>[a-z]++) -0                                      # utf-8
      | (?P<word>[a-z]++) (?: /(?P<word>[a-z]++) ){2,}            # src/main/java
      | \*++ (?P<word>[a-z]++)                                    # *args
      | (?P<code> _++[A-Za-z]*+ | [A-Za-z]++_++ | ~\w++~ )        # _name, even if it is known
    ) (?!\w)""",
    regex.VERBOSE,
)
"""A 0 stands for a span that is a number."""


def protect(segment: Segment, lexicon: Lexicon) -> Segment:
    """It comes after the markup has been set aside."""
    if not _SIGN.search(segment.text):
        return segment
    gaps, edits = segment.gaps(), []
    numbers = [Edit(n, n + 1, "0") for n, span in gaps.items() if _is_number(span)]
    for match in _CANDIDATE.finditer(edited(segment.text, numbers)):
        if match["code"] or not all(map(lexicon.knows, match.captures("word"))):
            start, end = match.span()
            edits.append(Edit(start, end, GAP, Span(spans.spell(segment.text, gaps, start, end))))
    return segment.edited(edits)


def _is_number(span: Span) -> bool:
    return span.text[-1].isdecimal() and not any(map(str.isalpha, span.text))
