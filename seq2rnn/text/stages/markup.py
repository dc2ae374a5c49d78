"""Sets aside inline markup, which would only disturb the model: pairs of tags, emphasis, emoji."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import regex

from seq2rnn.text.coded import OPEN, anchors_of, has_half_a_pair
from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import FOOTNOTE
from seq2rnn.text.segment import GAP, Edit, Mark, Segment, Span
from seq2rnn.text.stages import spans
from seq2rnn.text.words import ends_with_word

MAX_PAIRS = 50
"""In a sentence. Placing them takes time for each pair and word."""

EMOJI = (
    r"(?:[\p{Extended_Pictographic}\p{Regional_Indicator}]"
    r"[\p{Emoji_Modifier}\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]*+)++|(?<!\S)[:;]-?[()DP](?!\S)"
)
_EMOJI = lazy(regex.compile, EMOJI)
_SIGN = lazy(re.compile, rf"[{GAP}*:;\[_~]|[^\x00-\x7f]")
"""All markup has one of these characters, and most sentences have none."""
_FOOTNOTE = lazy(re.compile, FOOTNOTE)  # Like an emoji, it follows a word.
_INDEX_TAGS = ("sup", "sub")  # What they hold is no part of the word before them.
_CODE_GAP = "\x02"
"""Takes the place of a gap that no link's address may hold, since it has half a pair of anchors."""
_DELIMITER = lazy(
    re.compile,
    rf"[{GAP}{_CODE_GAP}]|\*{{2,3}}|~~|(?<!\w)(?:\*|_{{1,2}})|(?:\*|_{{1,2}})(?!\w)|!?\["
    rf"|\](?:\([^(){_CODE_GAP}]{{0,500}}\)|\[[^\[\]{_CODE_GAP}]{{0,100}}\])?",
)


class _Token(NamedTuple):
    start: int
    end: int
    name: str
    """The two tokens of a pair have the same name."""
    can_open: bool = False
    can_close: bool = False
    tag: str = ""
    """The name of its tag, if it is one."""


def set_aside(segment: Segment) -> Segment:
    """Turns markup into marks. Tags come as spans, and those that cannot be marks stay so."""
    if not _SIGN.search(segment.text):
        return segment
    tokens, text, gaps = list(_tokens(segment)), segment.text, segment.gaps()
    emoji = [_Token(match.start(), match.end(), "") for match in _EMOJI.finditer(text)]
    emoji += [_Token(n, n + 1, "") for n, span in gaps.items() if _FOOTNOTE.fullmatch(span.text)]
    pairs, unpaired = _pair_up(tokens)
    first, last = _range_of_text(text, sorted([*tokens, *emoji]))
    has_inner_tag = any(x.tag and first < x.start < last for x in unpaired)
    has_no_words = any(a.tag and (a.end == b.start or a.tag in _INDEX_TAGS) for a, b in pairs)
    if has_inner_tag or has_no_words or len(pairs) > MAX_PAIRS:
        # A partner may be in another sentence. As spans, all tags keep their order, and so nest.
        pairs = [pair for pair in pairs[:MAX_PAIRS] if not pair[0].tag]
        unpaired = [token for token in unpaired if not token.tag]
    paired = {token for pair in pairs for token in pair}
    at_edges = [token for token in unpaired if not first <= token.start < last]

    # A link's address may hold an emoji, and then that is part of the link.
    covered = {n for token in [*paired, *at_edges] for n in range(token.start, token.end)}
    singles = [*at_edges, *(token for token in emoji if token.start not in covered)]
    ranges = _with_spaces(text, sorted([*paired, *singles]), paired, first, last)
    spelled = {token: spans.spell(text, gaps, *offsets) for token, offsets in ranges.items()}
    marks = [Mark(*ranges[x], spelled[x], "", (x.start, x.start)) for x in singles]
    marks += [
        Mark(ranges[a][0], ranges[b][1], spelled[a], spelled[b], (a.start, b.start))
        for a, b in pairs
    ]
    segment = segment._replace(marks=tuple(sorted(marks)))
    segment = segment.edited([Edit(start, end, "") for start, end in ranges.values()])
    return segment._replace(marks=tuple(_trimmed(mark, segment.text) for mark in segment.marks))


def restore(segment: Segment) -> Segment:
    """Turns the marks that `alignment` has placed into spans. Each is one text at one offset."""
    edits = [Edit(mark.start, mark.start, GAP, Span(mark.opening)) for mark in segment.marks]
    return segment._replace(marks=()).edited(edits) if edits else segment


def _tokens(segment: Segment) -> Iterator[_Token]:
    gaps, padded = segment.gaps(), f"{segment.text} "
    halves = [Edit(n, n + 1, _CODE_GAP) for n, span in gaps.items() if has_half_a_pair(span.text)]
    for match in _DELIMITER.finditer(segment.edited(halves).text):
        (start, end), token = match.span(), match[0]
        if token[0] in "![]":
            yield _Token(start, end, "[", token[0] != "]", token[0] == "]")
        elif start not in gaps:
            before, after = padded[start - 1], padded[end]
            is_suffix = token[0] == "_" and ends_with_word(padded, start)  # as in Python_
            can_open = after != " " and not is_suffix
            yield _Token(start, end, token, can_open, before != " ")
        elif tag := spans.tag_name(gaps[start]):
            yield _tag_token(start, tag, gaps[start].text)


def _tag_token(offset: int, tag: str, text: str) -> _Token:
    """A written tag finds its partner by its name, and an anchor by its number."""
    if not has_half_a_pair(text):
        name, opens = f"<{tag}", text[1] != "/"
    elif len(text) == 1:
        (anchor,) = anchors_of(text)
        name, opens = str(anchor.number), anchor.sign == OPEN
    else:  # The anchor is inside a longer span, which has to stay one.
        return _Token(offset, offset + 1, "", tag=tag)
    return _Token(offset, offset + 1, name, opens, not opens, tag)


def _pair_up(tokens: list[_Token]) -> tuple[list[tuple[_Token, _Token]], list[_Token]]:
    """The pairs, and the other tokens. Pairs with different names may overlap."""
    opened: dict[str, list[_Token]] = defaultdict(list)
    pairs, unpaired = [], []
    for token in tokens:
        if token.can_close and opened[token.name]:
            pairs.append((opened[token.name].pop(), token))
        elif token.can_open:
            opened[token.name].append(token)
        else:
            unpaired.append(token)
    return pairs, unpaired + [token for stack in opened.values() for token in stack]


def _trimmed(mark: Mark, text: str) -> Mark:
    """A space at the end of a pair's range is part of the next word's piece."""
    ends_in_space = mark.start < mark.end - 1 and text[mark.end - 1] == " "
    return mark._replace(end=mark.end - 1) if ends_in_space else mark


def _range_of_text(text: str, tokens: list[_Token]) -> tuple[int, int]:
    """From the first to the last character that is neither a space nor part of a token."""
    covered = {n for token in tokens for n in range(token.start, token.end)}
    offsets = [n for n, character in enumerate(text) if character != " " and n not in covered]
    return (offsets[0], offsets[-1] + 1) if offsets else (0, 0)


def _with_spaces(
    text: str, tokens: list[_Token], paired: set[_Token], first: int, last: int
) -> dict[_Token, tuple[int, int]]:
    """Each token's range, with the spaces that would be left over without it."""
    ranges, position, after_space = {}, 0, False
    for token in tokens:
        start, end = token.start, token.end
        if start > position:
            after_space = text[start - 1] == " "
        takes_space_before = start >= last or (
            token not in paired and text[end : end + 1] in " .,!?"
        )
        if start > max(position, first) and after_space and takes_space_before:
            start, after_space = start - 1, False
        elif text[end : end + 1] == " " and (start < first or after_space):
            end += 1
        ranges[token], position = (start, end), end
    return ranges
