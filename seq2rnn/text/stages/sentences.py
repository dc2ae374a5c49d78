"""Cuts a paragraph into parts that a model can translate, and joins their translations."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import regex
import sentencex

from seq2rnn.text import coded
from seq2rnn.text.languages import base_language
from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import FOOTNOTE
from seq2rnn.text.segment import Edit, edited
from seq2rnn.text.stages.markup import EMOJI
from seq2rnn.text.stages.spans import Match
from seq2rnn.text.words import WORD

MIN_WORDS_OF_A_PART = 4

Fits = Callable[[str], bool]

CHINESE_OR_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_INSIDE_SPAN = "\u034f"  # It combines with the letter before it, so no cut comes between them.
_MAY_END = lazy(
    regex.compile,  # Armenian's full stop is often typed as a colon.
    r"(?:[\p{Sentence_Terminal};…]|:(?<=\p{Armenian}:))[^\w\p{Sentence_Terminal};…]*+\w",
)
_MAY_END_IN_ASCII = lazy(re.compile, r"[.!?;][^\w.!?;]*+\w")
# The library never cuts between quotes or brackets, but the model would drop sentences there too.
# It also panics on a space of several bytes after an initial, so it is given only plain ones.
_TRANSPARENT = lazy(
    regex.compile, rf"""{EMOJI}|[^\S\x00-\x7f]|["*_\p{{Pi}}\p{{Pf}}\p{{Ps}}\p{{Pe}}]|\B'|'\B"""
)
# What still belongs to a sentence after its last mark. In German, “ and « close a quotation.
_CLOSERS = lazy(
    regex.compile,
    rf"""(?:["'*_\p{{Pf}}\p{{Pe}}]|[“«](?!\w)|\s»(?!\S)|{FOOTNOTE}"""
    rf"|\s*+(?:</[^<>]*+>|{coded.CLOSE}|{EMOJI}))*+",
)
# The library takes neither for an end: an ellipsis of one character, and "no." before a word.
_MISSED_END = lazy(regex.compile, r"(?:…|\b[Nn]o\.)(?= ++\p{Lu})")
_NO_END = lazy(re.compile, r"(?<![^ /])\.\S|!\[")  # As in .NET, and in Markdown's images.
_LAST_WORD = lazy(regex.compile, r"(?r)(\p{L}{1,20})\.")
# With few words before it, a dot between two words is more likely in a name, such as user.email.
_NO_SPACE = lazy(regex.compile, r"(?<=(?:\S{1,30} ){3})(\p{Ll}{3,20})\.(?=(\p{Ll}{2,20}) )")
_KHMER_END = lazy(
    regex.compile, r"(?<!។ល)[។៕](?!ល។)"
)  # The library knows neither. ។ល។ means "etc."
_ORDINAL_OR_INITIALS = lazy(regex.compile, r"(?r)(?:\d|\p{L}\.\p{L}{1,3})\.")
_GERMAN_ORDINAL = lazy(
    regex.compile,
    r"(?ri)\b(?:[aiv]o?m|beim|zu[mr]|d(?:as|ie|e[mnrs])|(?:[dms]?ein|ihr)(?:e[mnrs]?)?) \d{1,3}\.",
)
_CLAUSE_END = lazy(
    regex.compile,
    rf"""(?<![\p{{Terminal_Punctuation}}…–—]) [\p{{Terminal_Punctuation}}…–—]++
    (?: (?: \p{{Sentence_Break=Close}} | \s»(?!\S) )*+ (?=\s)  # before a space,
      | (?<![\p{{ASCII}}．]) [\p{{Pe}}\p{{Pf}}]*+              # or in a script that needs none
      | (?={CHINESE_OR_JAPANESE})
    )""",
    regex.VERBOSE,
)
# Where a sentence may be cut, from the most natural place to the last resort.
_LESSER_ENDS = (
    _CLAUSE_END,
    regex.compile(r"[^\S\xa0\u202f]+"),  # a space that allows a break
    regex.compile(r".\p{M}*+", regex.DOTALL),  # a letter with its accents
    regex.compile(rf".{_INSIDE_SPAN}*+", regex.DOTALL),
)

# What stands at a joint that takes no space, with a line break marking the joint.
_UNSPACED_JOINT = lazy(
    regex.compile,
    rf"""[。．！？，、；：] \p{{P}}* \n
    | {CHINESE_OR_JAPANESE} \p{{P}}* \n \p{{P}}* {CHINESE_OR_JAPANESE}""",
    regex.VERBOSE,
)
_ENCLOSER = lazy(regex.compile, r'["“”„«»\p{Ps}\p{Pe}]')
_JOINT_CHARACTERS = 8


def may_have_several(text: str) -> bool:
    """A quick test that is false for most single sentences."""
    text = text.replace(coded.VALUE, "x")
    return bool((_MAY_END_IN_ASCII if text.isascii() else _MAY_END).search(text))


def split(
    text: str,
    language: str,
    spans: Sequence[Match] = (),
    is_word: Callable[[str], bool] = bool,
    likely_ends: Sequence[int] = (),
) -> list[str]:
    """Cuts by the language's rules, but never inside a span. Only the spaces between are lost.

    Args:
        is_word: tells a sentence's last word from an abbreviation that the library does not know.
        likely_ends: more offsets to cut at.
    """
    if not (likely_ends or may_have_several(text)):
        return [text]
    masked = _masked(text, spans, _mask_for_rules)
    masked = _TRANSPARENT.sub(lambda match: " " * len(match[0]), masked)
    masked = _MISSED_END.sub(lambda match: ".".rjust(len(match[0]), "x"), masked)
    inside = {offset for start, end, _ in spans for offset in range(start + 1, end)}
    language = base_language(language)
    cuts, found = [], sentencex.get_sentence_boundaries(language, masked)
    for sentence, following in pairwise(x for x in found if x["text"].strip()):
        end = sentence["start_index"] + len(sentence["text"].rstrip())
        cut, first = _after_closers(text, end), following["text"].lstrip()[0]
        # Where sentences start with capitals, a word in lower case starts none.
        may_go_on = first.isdecimal() or (first.islower() and text[0].isupper())
        last_word = _LAST_WORD.match(text, 0, end)
        is_abbreviation = may_go_on and last_word and not is_word(last_word[1])
        is_ordinal = (first.islower() and _ORDINAL_OR_INITIALS.match(text, 0, end)) or (
            language == "de" and _GERMAN_ORDINAL.match(text, 0, end)
        )
        is_quotation = first.islower() and cut > end  # "Stop!" she cried.
        is_inside = cut in inside or _NO_END.match(text, end - 1)
        if not (is_abbreviation or is_ordinal or is_quotation or is_inside):
            cuts.append(cut)
    # The library also misses a full stop with no space after it, before a word in lower case.
    joined = (x for x in _NO_SPACE.finditer(text) if inside.isdisjoint((x.start(), x.end(2))))
    cuts += [x.end() for x in joined if text[0].islower() and is_word(x[1]) and is_word(x[2])]
    ends = [*likely_ends, *(x.end() for x in _KHMER_END.finditer(masked))]
    return _parts(text, cuts + [_after_closers(text, end) for end in ends if end not in inside])


def cut_at(text: str, ends: Iterable[int], spans: Sequence[Match] = ()) -> list[str]:
    """Cuts after each of the offsets that is not inside a span, brackets or a quotation."""
    inside = {offset for start, end, _ in spans for offset in range(start + 1, end)}
    cuts = (_after_closers(text, end) for end in ends if end not in inside)
    return _parts(text, [cut for cut in cuts if len(_ENCLOSER.findall(text, 0, cut)) % 2 == 0])


def clause_ends(text: str) -> list[int]:
    return [match.end() for match in _CLAUSE_END.finditer(text)]


def nearest_end(text: str, ends: Sequence[int], offset: int) -> list[int]:
    """The last of the ends before the offset, or else the first. It must leave no tiny part."""
    ends = [
        x
        for x in ends
        if min(len(WORD.findall(y)) for y in (text[:x], text[x:])) >= MIN_WORDS_OF_A_PART
    ]
    return [end for end in ends if end <= offset][-1:] or ends[:1]


def _after_closers(text: str, end: int) -> int:
    return next(_CLOSERS.finditer(text, end)).end()


def _parts(text: str, cuts: list[int]) -> list[str]:
    parts = (text[start:end].strip() for start, end in pairwise([0, *sorted(cuts), len(text)]))
    return coded.deal(text, filter(None, parts))


def cut_to_fit(sentence: str, fits: Fits, spans: Sequence[Match] = ()) -> list[str]:
    """Cuts a sentence into parts that fit. A span or a lone character is never cut."""
    masked = _masked(sentence, spans, lambda span: "x".ljust(len(span), _INSIDE_SPAN))

    def halve(cuts: list[int], finer_ends: Sequence[regex.Pattern]) -> Iterator[str]:
        """Halving keeps the parts of similar size. A single unit is first cut into finer ones."""
        start, end = cuts[0], cuts[-1]
        if not (part := sentence[start:end].strip()):
            return
        if len(masked[start:end].strip().rstrip(_INSIDE_SPAN)) <= 1 or fits(part):
            yield part
        elif len(cuts) == 2:
            ends = (match.end() for match in finer_ends[0].finditer(masked, start, end))
            yield from halve([start, *(n for n in ends if n < end), end], finer_ends[1:])
        else:
            middle = (len(cuts) - 1) // 2
            yield from halve(cuts[: middle + 1], finer_ends)
            yield from halve(cuts[middle:], finer_ends)

    return coded.deal(sentence, halve([0, len(sentence)], _LESSER_ENDS))


def join_sentences(parts: Sequence[str]) -> str:
    """Joins with a space, except within Chinese or Japanese text. Empty parts are left out."""
    parts = [part for part in parts if part]
    text = "".join(parts[:1] + [_space(left, right) + right for left, right in pairwise(parts)])
    return coded.carry(text, *parts)


def _masked(text: str, spans: Sequence[Match], mask: Callable[[str], str]) -> str:
    return edited(text, (Edit(start, end, mask(text[start:end])) for start, end, _ in spans))


def _mask_for_rules(span: str) -> str:
    """The rules look through a tag, see a number as it is, and take any other span for a name."""
    if coded.SIGN.fullmatch(span):  # A plain A would be taken for an initial.
        return "Ⓐ" if span == coded.VALUE else " "
    if span[0] == "<" and (span.count("<") == 1 or re.fullmatch(FOOTNOTE, span)):
        return " " * len(span)
    return span if span.isdecimal() else ("0" if span[0].isdecimal() else "A").ljust(len(span), "o")


def _space(left: str, right: str) -> str:
    joint = f"{left[-_JOINT_CHARACTERS:]}\n{right[:_JOINT_CHARACTERS]}"
    return "" if _UNSPACED_JOINT.search(joint) else " "
