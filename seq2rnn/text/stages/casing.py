"""Truecasing: each word gets the case that the model knows it in, and capitals come back later."""

import regex

from seq2rnn.text.languages import base_language
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.segment import GAP, Edit, Mark, Segment
from seq2rnn.text.stages.names import is_name, is_part_of_name
from seq2rnn.text.stages.starts import follows_title, starts_sentence
from seq2rnn.text.words import WORD

_ENDING = regex.compile(r"(?<=\w['’]|\x01)\w\w?\b")  # As in MAN'S and 3RD.
_QUOTES = '"“”„‘‚«»‹›('
"""Marks that may enclose a sentence. An apostrophe is not one, as it starts Afrikaans's 'n."""
_OPENING = regex.compile(rf"(?:<[^<>]+>|(?P<quote>['{_QUOTES}])|[^\w{{%$@/{GAP}]|_)*+")
"""What may stand before the first word. It ends at a placeholder or a path, such as $HOME."""
_CAPITAL = regex.compile(r"\p{Lu}")
_APOSTROPHE_OR_SPACE = regex.compile(r"['’\s]")
MIN_SHOUTED_LETTERS = 3
"""A shorter word in capitals is more likely an abbreviation, such as US or IT."""
MIN_WORDS_OF_A_SENTENCE = 4
_DOTTED_I = dict.fromkeys(("tr", "az"), str.maketrans("i", "İ"))
BEFORE_CAPITALS = _DOTTED_I | {
    "el": str.maketrans("άέήίόύώΐΰΆΈΉΊΌΎΏ", "αεηιουωϊϋΑΕΗΙΟΥΩ"),
}
"""In capitals, Turkish keeps the dot of its i, and Greek drops its accents."""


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
            form = _true_form(word, _beside(words, number), heading, lexicon)
        elif number == 0 and not segment.is_part and _lacks_its_capital(word, words, lexicon):
            form = form.capitalize()
        if form != word[0]:
            edits.append(Edit(word.start(), word.end(), form))
            if len(form) > 1 and word[0].isupper():
                shouted.append(Mark(*word.span()))
    if shouted and text.isupper():
        # In Cherokee, what Unicode calls capitals are the usual letters, and few words change.
        usual = sum(lexicon.knows_form(word[0]) for word in words if len(word[0]) > 1)
        if len(shouted) >= usual:
            shouted = [Mark(0, len(text))]
    return segment._replace(capitals=tuple(_merged(shouted, text))).edited(edits)


def capitalise(output: Segment, source: str, language: str, keeps_capital: bool = False) -> Segment:
    """Gives the translation's first word a capital, if the source opens with one.

    A glossary's term always gets it. The model's word gets it if the corpus `keeps_capital`, since
    a model of few pairs knows many words only as they are written inside a sentence.
    """
    start = _place_of_capital(output, source)
    if start is None:
        return output
    if (span := output.gaps().get(start)) and span.kind == "term":
        written = Segment(span.text).edited(first_capital(span.text, 0, language))
        return output.edited([Edit(start, start + 1, GAP, span._replace(text=written.text))])
    term_end = next((term.end for term in output.terms if term.start == start), None)
    if term_end is None and not keeps_capital:
        return output
    return output.edited(first_capital(output.text[:term_end], start, language))


def restore(output: Segment, language: str) -> Segment:
    """Writes the ranges in capitals that `alignment` has matched to the source's."""
    if not output.capitals:
        return output
    offsets = sorted({n for mark in output.capitals for n in range(mark.start, mark.end)})
    letters = ((n, output.text[n]) for n in offsets if output.text[n].isalpha())
    return output.edited([Edit(n, n + 1, in_capitals(x, language)) for n, x in letters])


def in_capitals(text: str, language: str) -> str:
    return text.translate(BEFORE_CAPITALS.get(base_language(language), {})).upper()


def _place_of_capital(output: Segment, source: str) -> int | None:
    """Where the translation's first word starts, or None if the source's has no capital.

    The model may have moved a quoted command or value to the start, and its case must stay. So a
    quotation mark is passed over only if the source opens with its only quotation.
    """
    opening = next(_OPENING.finditer(source))
    if not _CAPITAL.match(source, opening.end()):
        return None
    if not output.ids:  # The sentence did not go to the model, so it opens as the source does.
        terms = [offset for offset, span in output.gaps().items() if span.kind == "term"]
        return min([opening.end(), *terms])
    marks = "¿¡ \xa0\u202f"
    if opening["quote"] and sum(map(source[opening.end() :].count, _QUOTES)) <= 1:
        marks += _QUOTES
    return len(output.text) - len(output.text.lstrip(marks))


def first_capital(text: str, start: int, language: str) -> list[Edit]:
    """The edit, if any, that gives the word at `start` a capital. Greek keeps its accent there.

    A word with a capital further on, such as iPhone, stays as it is, but l'URL gets its capital.
    """
    if text.startswith(("&", "_"), start):  # This marks an access key, as in &Open.
        start += 1
    word = _APOSTROPHE_OR_SPACE.split(text[start:], maxsplit=1)[0]
    if not (word.islower() and word[0].isalpha()):
        return []
    capital = word[0].translate(_DOTTED_I.get(base_language(language), {})).title()
    return [Edit(start, start + 1, capital)]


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
        keep = not heading or is_name(text, True, lexicon)
    elif heading:
        keep = follows_title(word.string, word.start())
    elif text.isupper():
        keep = lexicon.knows_form(text) or len(text) < MIN_SHOUTED_LETTERS
    else:
        may_be_name = "word" in lexicon.name_kinds or is_part_of_name(word, beside, lexicon)
        keep = lexicon.knows_form(text) or may_be_name or not text.istitle()
    if keep:
        return text
    form = lexicon.usual_form(text)
    return text[0] + form[1:] if at_start and form.islower() else form


def _beside(words: list[regex.Match[str]], number: int) -> list[regex.Match[str]]:
    return words[max(number - 1, 0) : number + 2]


def _is_title_case(words: list[regex.Match[str]], lexicon: Lexicon) -> bool:
    """Short words may be in lower case. At least one capital must be unusual, and in no name."""

    def is_unusual(number: int) -> bool:
        word = words[number]
        is_in_name = bool(lower) and is_part_of_name(word, _beside(words, number), lexicon)
        return lexicon.knows(word[0]) and lexicon.usual_form(word[0]).islower() and not is_in_name

    lower = [word[0] for word in words[1:] if word[0].islower()]
    capitals = [n for n in range(1, len(words)) if not words[n][0].islower()]
    return (
        len(lower) <= len(capitals)
        and all(len(word) <= 4 for word in lower)
        and any(map(is_unusual, capitals))
    )


def _lacks_its_capital(
    first: regex.Match[str], words: list[regex.Match[str]], lexicon: Lexicon
) -> bool:
    is_sentence = len(words) >= MIN_WORDS_OF_A_SENTENCE or first.string[-1] in ".!?"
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
