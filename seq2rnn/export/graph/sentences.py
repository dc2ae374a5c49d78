"""Cuts lines into parts that a model can translate, and joins their translations."""

from functools import cache

import tensorflow as tf

from seq2rnn.export.graph import strings
from seq2rnn.export.graph.strings import CUT, Matches, extract, has, is_among, remove, replace
from seq2rnn.export.graph.words import WORD, GraphLexicon, Words
from seq2rnn.text.cleaning import MARGINS, SPACES
from seq2rnn.text.languages import base_language
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.scripts import UNSPACED
from seq2rnn.text.segment import GAP
from seq2rnn.text.stages import endings, sentences
from seq2rnn.text.stages.layout import BLOCK_TAGS, BULLET
from seq2rnn.text.stages.sentences import CHINESE_OR_JAPANESE
from seq2rnn.text.stages.starts import MAX_LABEL_WORDS, MIN_WORDS_BEFORE

_BREAK = rf"\t+|(?i:</?(?:{'|'.join(BLOCK_TAGS.split())})(?:[ /][^<>]*)?>)"
_LIST_MARKER = rf"{BULLET}|[-*+]|>+|#{{1,6}}|\[[ xX]\]|(?:\d{{1,3}}\.)+|\(?(?:\d{{1,3}}|\pL)\)"
LAYOUT = rf"(?:{_BREAK}|[{SPACES}]|(?:{_LIST_MARKER}) )+"
"""What may stand before a block's text, and is kept as it is."""

_IN_A_LABEL = rf'[^ :："“„«\p{{Ps}}{CUT}]'
_LABEL = rf"(?:^|{CUT})(?:{_IN_A_LABEL}+ ){{0,{MAX_LABEL_WORDS - 1}}}{_IN_A_LABEL}+ ?(?:: |：)"
_CLOSERS = r"""["'*_\p{Pf}\p{Pe}“«]*"""
_OPENERS = rf"(?:[-–—] )?[^ \pL{GAP}{CUT}]*"
_UNSPACED_END = r'[。！？។៕][。！？"\p{Pf}\p{Pe}]*'
_CLAUSE = r".+?(?:[,;:–—] |[，、；：]|$)"
_UNSPACED_JOINT = (
    rf"([。．！？，、；：]\pP*){CUT}|({CHINESE_OR_JAPANESE}\pP*){CUT}(\pP*{CHINESE_OR_JAPANESE})"
)
_LONGEST_TITLE = 4
_SHORT_RUN = r"[^ ]{1,20}"


@cache
def emoji() -> str:
    signs = strings.class_of(r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]")
    return rf"(?:[{signs}][\x{{1f3fb}}-\x{{1f3ff}}\x{{200d}}\pM]*|\B[:;]-?[()DP])"


def split_blocks(lines: tf.Tensor) -> tf.RaggedTensor:
    """Cuts before each tab and block tag."""
    return tf.strings.split(replace(lines, _BREAK, rf"{CUT}\0"), CUT)


def set_margins_aside(text: tf.Tensor, start: str, end: str) -> tuple[tf.Tensor, ...]:
    """What matches at the start, the text between, and what matches at the end."""
    rest = remove(text, f"^{start}")
    return extract(text, f"^{start}"), remove(rest, f"{end}$"), extract(rest, f"{end}$")


def split(text: tf.Tensor, lexicon: GraphLexicon, profile: TextProfile) -> tf.RaggedTensor:
    """A leading label is a sentence too. A text stays whole if it is like those in training."""
    words = Words(text, lexicon, f"{WORD}|{GAP}")
    is_start = _starts_sentence(words, lexicon, profile.source_language)
    cut = words.replaced(tf.where(is_start, CUT, "") + words.found)
    # A dash or a quotation mark before the word belongs to its sentence.
    cut = replace(cut, f" ({_OPENERS}){CUT}", rf"{CUT}\1")
    cut = remove(replace(cut, _UNSPACED_END, rf"\0{CUT}"), f"{CUT}$")
    is_usual = strings.count(cut, CUT) < profile.usual_sentences
    is_usual &= lexicon.count_pieces(strings.lower(text)) <= profile.longest_source
    is_usual &= ~has(cut, _LABEL)
    return tf.strings.split(tf.where(is_usual, text, replace(cut, _LABEL, rf"\0{CUT}")), CUT)


def cut_to_fit(text: tf.Tensor, lexicon: GraphLexicon, most: int) -> tf.RaggedTensor:
    """Cuts a text of over `most` pieces into similar parts: at clauses, or else at words."""
    parts = _cut_evenly(text, _CLAUSE, lexicon, most)
    finer = _cut_evenly(parts.values, _SHORT_RUN, lexicon, most)
    return parts.with_values(finer).merge_dims(1, 2)


def join(rows: tf.RaggedTensor, parts: tf.Tensor) -> tf.Tensor:
    """Joins with a space, except within Chinese or Japanese text."""
    joined = replace(strings.join(rows, parts, CUT), f"[ {CUT}]*{CUT}[ {CUT}]*", CUT)
    return trim_spaces(replace(replace(joined, _UNSPACED_JOINT, r"\1\2\3"), CUT, " "))


def trim_spaces(text: tf.Tensor) -> tf.Tensor:
    return remove(replace(text, "  +", " "), MARGINS)


def end_like_source(text: tf.Tensor, source: tf.Tensor) -> tf.Tensor:
    """Both have gaps in place of their spans."""
    letters, signs = rf"\pL\pM\pN_{GAP}", r"""[\pS\p{Pd}\p{Pe}\p{Pf}\p{Pi}"'*% ]*"""
    more_words = f"(?:[{letters}]+[^{letters}]+){{0,{endings.LONGEST_LABEL - 1}}}"
    label = f"[^{letters}]*{more_words}[{letters}]+"
    source = replace(source, rf"([{UNSPACED}]\pM*)", r" \1")
    for ending, mark in ((signs, ""), (":", ":"), (",", ","), (r"\.\.\.", "..."), ("…", "…")):
        ended = strings.replace_first(text, rf"([{letters}]{signs})\.$", rf"\1{mark}")
        text = tf.where(strings.is_match(source, label + ending), ended, text)
    return text


def _starts_sentence(words: Words, lexicon: GraphLexicon, language: str) -> tf.Tensor:
    """Judges each word by the marks before it, and by its case and the last word's."""
    context, is_opener = words.context, is_among(words.found, lexicon.recorded.openers)
    is_lower = has(words.found, r"^\p{Ll}")

    def follows(marks: str) -> tf.Tensor:
        return has(context, rf"(?:{marks})(?:{_CLOSERS}| »| ?{emoji()})* {_OPENERS}$")

    is_doubtful = _follows_abbreviation(words, lexicon, language)
    after_stop = follows(r"\.") & (is_opener | ~is_doubtful) & ~words.follows_title
    other_marks = strings.class_of(r"[^\P{Sentence_Terminal}.]")
    after_mark = follows(f"[{other_marks}]") | (follows("…") & words.has_capital)
    is_quotation = is_lower & ~has(context, r"[.!?] $")  # "Stop!" she cried.
    after_emoji = follows(emoji()) & words.has_capital & words.is_lower_case_word
    after_no_mark = is_opener & _may_end_before(words, lexicon)
    is_start = ((after_stop | after_mark) & ~is_quotation) | after_emoji | after_no_mark
    return is_start & (words.numbers > 0)


def _may_end_before(words: Words, lexicon: GraphLexicon) -> tf.Tensor:
    """An unusual capital before or after a word shows that it is in a name or a heading."""
    is_usual = (~words.has_capital & (words.found != GAP)) | words.is_known_form
    may_end = is_usual & ~is_among(words.found, lexicon.recorded.non_final)
    return (
        (words.numbers >= MIN_WORDS_BEFORE)
        & has(words.before, "^[,;]? $")
        & words.previous(may_end, False)
        & words.following(is_usual & has(words.before, "^ "), False)
    )


def _follows_abbreviation(words: Words, lexicon: GraphLexicon, language: str) -> tf.Tensor:
    """The language's own rules are asked about each common word. An ordinal counts too."""
    common = lexicon.lexicon.common_words()
    known = {x.lower() for x in common if not sentences.split(f"Some {x}. Other", language)[1:]}
    is_initial = (words.has_capital & (words.length == 1)) | has(words.context, r"\pL\.$")
    is_abbreviation = is_initial | is_among(strings.lower(words.found), known)
    # An unknown word may be one, as in "approx. five" and "Prof. Okoye".
    is_short = words.previous(words.length <= _LONGEST_TITLE, False)
    may_go_on = ~words.has_capital | (is_short & ~words.is_known)
    after_word = words.previous(is_abbreviation, False) | (
        words.previous(~words.is_known, False) & may_go_on
    )
    is_ordinal = ~words.has_capital | (base_language(language) == "de")
    after_number = has(words.context, rf"[\d{GAP}]\. $") & is_ordinal
    return after_number | (after_word & has(words.context, r"^[\pL\pM]+\."))


def _cut_evenly(text: tf.Tensor, unit: str, lexicon: GraphLexicon, most: int) -> tf.RaggedTensor:
    """Each unit goes to the part in which its middle lies."""
    units = Matches(text, unit)
    sizes = lexicon.count_pieces(units.found)
    counts = units.of_text((lexicon.count_pieces(text) + most - 1) // most)
    middles = (units.total_before(sizes) + sizes // 2) * counts
    parts = middles // units.of_text(units.total(sizes) + 1)
    is_start = (units.numbers > 0) & (parts > tf.roll(parts, 1, 0))
    return tf.strings.split(units.replaced(tf.where(is_start, CUT, "") + units.found), CUT)
