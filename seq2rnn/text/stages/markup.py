"""Sets aside inline markup, which would only disturb the model: pairs of tags, emphasis, emoji."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from seq2rnn.text.patterns import FOOTNOTE
from seq2rnn.text.segment import GAP, Edit, Mark, Segment
from seq2rnn.text.stages import spans

MAX_PAIRS = 50
"""In a sentence. Placing them takes time for each pair and word."""

EMOJI = (
    r"(?:[\p{Extended_Pictographic}\p{Regional_Indicator}]"
    r"[\p{Emoji_Modifier}\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]*+)++|(?<!\S)[:;]-?[()DP](?!\S)"
)
_EMOJI = regex.compile(EMOJI)
# This finds a gap, any of *:;[_~ and anything outside ASCII. Most sentences have none.
_SIGN = re.compile(r"[^\x02-)+-9<-Z\\-^`-}]")
_TAG_NAME = re.compile(r"</?([\w:.-]+)")
_FOOTNOTE = re.compile(FOOTNOTE)  # Like an emoji, it follows a word.
_VOID_TAGS = ("img", "input", "wbr")
_INDEX_TAGS = ("<sup", "<sub")  # What they hold is no part of the word before them.
_DELIMITER = re.compile(
    rf"{GAP}|\*{{2,3}}|~~|(?<!\w)(?:\*|_{{1,2}})|(?:\*|_{{1,2}})(?!\w)|!?\["
    r"|\](?:\([^()]{0,500}\)|\[[^\[\]]{0,100}\])?"
)


class _Token(NamedTuple):
    start: int
    end: int
    name: str
    """The two tokens of a pair have the same name. A tag's name starts with `<`."""
    can_open: bool = False
    can_close: bool = False

    @property
    def is_tag(self) -> bool:
        return self.name.startswith("<")


def set_aside(segment: Segment) -> Segment:
    """Turns markup into marks. Tags come as spans, and those that cannot be marks stay so."""
    if not _SIGN.search(segment.text):
        return segment
    tokens, text, gaps = list(_tokens(segment)), segment.text, segment.gaps()
    emoji = [_Token(match.start(), match.end(), "") for match in _EMOJI.finditer(text)]
    emoji += [_Token(n, n + 1, "") for n, span in gaps.items() if _FOOTNOTE.fullmatch(span.text)]
    pairs, unpaired = _pair_up(tokens)
    first, last = _range_of_text(text, sorted([*tokens, *emoji]))
    has_inner_tag = any(x.is_tag and first < x.start < last for x in unpaired)
    has_no_words = any(a.is_tag and (a.end == b.start or a.name in _INDEX_TAGS) for a, b in pairs)
    if has_inner_tag or has_no_words or len(pairs) > MAX_PAIRS:
        # A partner may be in another sentence. As spans, all tags keep their order, and so nest.
        pairs = [pair for pair in pairs[:MAX_PAIRS] if not pair[0].is_tag]
        unpaired = [token for token in unpaired if not token.is_tag]
    paired = {token for pair in pairs for token in pair}
    at_edges = [token for token in unpaired if not first <= token.start < last]

    def spelled(start: int, end: int) -> str:
        return "".join(gaps[n].text if n in gaps else text[n] for n in range(start, end))

    # A link's address may hold an emoji, and then that is part of the link.
    covered = {n for token in paired for n in range(token.start, token.end)}
    singles = [x for x in [*at_edges, *emoji] if x.start not in covered]
    ranges = _with_spaces(text, sorted([*paired, *singles]), paired, first, last)
    marks = [Mark(*ranges[x], spelled(*ranges[x])) for x in singles]
    marks += [
        Mark(ranges[a][0], ranges[b][1], spelled(*ranges[a]), spelled(*ranges[b])) for a, b in pairs
    ]
    segment = segment._replace(marks=tuple(_with_depths(sorted(marks))))
    return segment.edited([Edit(start, end, "") for start, end in ranges.values()])


def restore(segment: Segment) -> Segment:
    """Inserts the marks that `alignment` has placed. Each is one piece of text at one offset."""
    edits = [Edit(mark.start, mark.start, mark.opening) for mark in segment.marks]
    return segment._replace(marks=()).edited(edits) if edits else segment


def _tokens(segment: Segment) -> Iterator[_Token]:
    gaps, padded = segment.gaps(), f"{segment.text} "
    for match in _DELIMITER.finditer(segment.text):
        (start, end), token = match.span(), match[0]
        if token[0] in "![]":
            yield _Token(start, end, "[", token[0] != "]", token[0] == "]")
        elif token != GAP:
            yield _Token(start, end, token, padded[end] != " ", padded[start - 1] != " ")
        elif spans.is_tag(gaps[start]) and not (tag := gaps[start].text).endswith("/>"):
            name = _TAG_NAME.findall(tag)[0].lower()
            if name not in _VOID_TAGS:
                yield _Token(start, end, f"<{name}", tag[1] != "/", tag[1] == "/")


def _pair_up(tokens: list[_Token]) -> tuple[list[tuple[_Token, _Token]], list[_Token]]:
    """The pairs that nest properly, and the other tokens."""
    stack: list[_Token] = []
    pairs, unpaired, open_names = [], [], Counter[str]()
    for token in tokens:
        if token.can_close and open_names[token.name]:
            while (opening := stack.pop()).name != token.name:
                unpaired.append(opening)
                open_names[opening.name] -= 1
            pairs.append((opening, token))
            open_names[token.name] -= 1
        elif token.can_open:
            stack.append(token)
            open_names[token.name] += 1
        else:
            unpaired.append(token)
    return pairs, unpaired + stack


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


def _with_depths(marks: list[Mark]) -> Iterator[Mark]:
    ends: list[int] = []
    for mark in marks:
        while ends and ends[-1] <= mark.start:
            ends.pop()
        yield mark._replace(depth=len(ends))
        ends.append(mark.end)
