"""Truecasing: each word gets the case that the model knows it in, and capitals come back later."""

from collections.abc import Sequence

import regex

from seq2rnn.text.languages import base_language
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.scripts import WORD
from seq2rnn.text.segment import GAP, Edit, Mark, Segment
from seq2rnn.text.stages.spans import Match

_BEFORE_A_START = regex.compile(r"""(?<=(?:^|[.!?:] )[^\w\x01]{0,9}|(?:^|\s)["'“„«(])""")
_ENDING = regex.compile(r"(?<=\w['’]|\x01)\w\w?\b")  # As in MAN'S and 3RD.
_QUOTES = '"“”„‘‚«»‹›('
"""Marks that may enclose a sentence. An apostrophe is not one, as it starts Afrikaans's 'n."""
_OPENS_WITH_CAPITAL = regex.compile(
    rf"(?:<[^<>]+>|(?P<quote>['{_QUOTES}])|[^\w{{%$@/]|_)*+\p{{Lu}}"
)
"""The capital of a placeholder or a path, as in {Name} or $HOME, does not count."""
_APOSTROPHE_OR_SPACE = regex.compile(r"['’\s]")
_MIN_SHOUTED_LETTERS = 3
"""A shorter word in capitals is more likely an abbreviation, such as US or IT."""
_MIN_WORDS_OF_A_SENTENCE = 4
_DOTTED_I = dict.fromkeys(("tr", "az"), str.maketrans("i", "İ"))
_BEFORE_CAPITALS = _DOTTED_I | {
    "el": str.maketrans("άέήίόύώΐΰΆΈΉΊΌΎΏ", "αεηιουωϊϋΑΕΗΙΟΥΩ"),
}
"""In capitals, Turkish keeps the dot of its i, and Greek drops its accents."""


def starts_sentence(text: str, offset: int) -> bool:
    """Whether a word at this offset would have a capital anyway, as at the start of a quotation."""
    return offset == 0 or bool(_BEFORE_A_START.match(text, offset))


def truecase(segment: Segment, lexicon: Lexicon) -> Segment:
    text = segment.text
    if text[1:].islower() and not text[0].islower():  # Most sentences end here.
        return segment
    words = list(WORD.finditer(text))
    heading = text.isupper() or _is_title_case(words, lexicon)
    edits, shouted = [], []
    for number, word in enumerate(words):
        form = word[0]
        if not form.islower():
            beside = words[max(number - 1, 0) : number + 2]
            form = _true_form(word, beside, heading, lexicon)
        elif number == 0 and _lacks_its_capital(word, words, lexicon):
            form = form.capitalize()
        if form != word[0]:
            edits.append(Edit(word.start(), word.end(), form))
            if len(form) > 1 and word[0].isupper():
                shouted.append(Mark(*word.span()))
    if shouted and text.isupper():
        # In Cherokee, what Unicode calls capitals are the usual letters, and few words change.
        usual = sum(lexicon.knows_form(word[0]) for word in words if len(word[0]) > 1)
        shouted = [Mark(0, len(text))] if len(shouted) >= usual else shouted
    return segment._replace(capitals=tuple(_merged(shouted, text))).edited(edits)


def capitalise_term(output: Segment, source: str, language: str) -> Segment:
    """A glossary's term that opens the translation gets a capital, if the source opens with one."""
    start = place_of_capital(output.text, source)
    if start is None or not output.text.startswith(GAP, start) or output.spans[0].kind != "term":
        return output
    term, *others = output.spans
    term = term._replace(text=capitalised(term.text, language))
    return output._replace(spans=(term, *others))


def capitalise_first_term(matches: Sequence[Match], source: str, language: str) -> list[Match]:
    """Like `capitalise_term`, for a sentence that has no word for the model and keeps its order."""
    opening = _OPENS_WITH_CAPITAL.match(source)
    return [
        Match(start, end, span._replace(text=capitalised(span.text, language)))
        if opening and span.kind == "term" and start < opening.end() <= end
        else Match(start, end, span)
        for start, end, span in matches
    ]


def capitalise_start(output: Segment, source: str, language: str) -> Segment:
    """The translation's first word gets a capital, if the source opens with one.

    A model of few pairs knows many words only as they are written inside a sentence.
    """
    start = place_of_capital(output.text, source)
    if start is None or not output.text[start : start + 1].islower():
        return output
    return output.edited([Edit(start, start + 1, _initial(output.text[start:], language))])


def restore(output: Segment, language: str) -> Segment:
    """Writes the ranges in capitals that `alignment` has matched to the source's."""
    if not output.capitals:
        return output
    offsets = sorted({n for mark in output.capitals for n in range(mark.start, mark.end)})
    letters = ((n, output.text[n]) for n in offsets if output.text[n].isalpha())
    return output.edited([Edit(n, n + 1, in_capitals(x, language)) for n, x in letters])


def place_of_capital(translation: str, source: str) -> int | None:
    """Where the translation's first word starts, if the source's has a capital.

    A quotation mark is passed over only if the source's only quotation opens it too. Otherwise it
    may enclose a command or a value, whose case must stay.
    """
    if not (opening := _OPENS_WITH_CAPITAL.match(source)):
        return None
    is_quoted = opening["quote"] and sum(map(source[opening.end() :].count, _QUOTES)) <= 1
    marks = "¿¡ \xa0\u202f" + (_QUOTES if is_quoted else "")
    return len(translation) - len(translation.lstrip(marks))


def capitalised(text: str, language: str) -> str:
    """The sign of an access key, as in &Open, stays before the capital."""
    start = int(text.startswith(("&", "_")))
    return text[:start] + _initial(text[start:], language) + text[start + 1 :]


def in_capitals(text: str, language: str) -> str:
    return text.translate(_BEFORE_CAPITALS.get(base_language(language), {})).upper()


def _initial(text: str, language: str) -> str:
    """The text's first letter, as the start of a sentence has it. Greek keeps its accent there.

    A word with a capital further on, such as iPhone, stays as it is, but l'URL gets its capital.
    """
    if not _APOSTROPHE_OR_SPACE.split(text, maxsplit=1)[0].islower():
        return text[:1]
    return text[0].translate(_DOTTED_I.get(base_language(language), {})).title()


def _true_form(
    word: regex.Match[str], beside: list[regex.Match[str]], heading: bool, lexicon: Lexicon
) -> str:
    """The form to give the model, for a word that has a capital."""
    text, at_start = word[0], starts_sentence(word.string, word.start())
    if at_start and text[1:] == text[1:].lower():
        return text
    if heading and _ENDING.match(word.string, word.start()):
        return text.lower()
    if not lexicon.knows(text):
        keep = not heading or lexicon.is_name(text, capital_is_expected=True)
    elif heading:
        keep = False
    elif text.isupper():
        keep = lexicon.knows_form(text) or len(text) < _MIN_SHOUTED_LETTERS
    else:  # Beside an unknown name, a word such as Brown is a name too.
        is_name = any(x[0].istitle() and not lexicon.knows(x[0]) for x in beside)
        keep = lexicon.knows_form(text) or is_name or not text.istitle()
    if keep:
        return text
    form = lexicon.usual_form(text)
    return text[0] + form[1:] if at_start and form.islower() else form


def _is_title_case(words: list[regex.Match[str]], lexicon: Lexicon) -> bool:
    """Short words may be in lower case. At least one capital must be unusual."""
    lower = [word[0] for word in words[1:] if word[0].islower()]
    capitals = [word[0] for word in words[1:] if not word[0].islower()]
    return (
        len(lower) <= len(capitals)
        and all(len(word) <= 4 for word in lower)
        and any(lexicon.knows(x) and lexicon.usual_form(x).islower() for x in capitals)
    )


def _lacks_its_capital(
    first: regex.Match[str], words: list[regex.Match[str]], lexicon: Lexicon
) -> bool:
    is_sentence = len(words) >= _MIN_WORDS_OF_A_SENTENCE or first.string[-1] in ".!?"
    return (
        lexicon.recorded.starts_with_capital
        and first.start() == 0
        and is_sentence
        and lexicon.is_one_piece(first[0].capitalize())
    )


def _merged(marks: list[Mark], text: str) -> list[Mark]:
    """Joins the ranges that have nothing in lower case between them."""
    merged = marks[:1]
    for mark in marks[1:]:
        if any(map(str.islower, text[merged[-1].end : mark.start])):
            merged.append(mark)
        else:
            merged[-1] = Mark(merged[-1].start, mark.end)
    return merged
