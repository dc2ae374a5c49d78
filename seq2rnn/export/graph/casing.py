"""Truecasing: each word gets the case that the model knows it in, and capitals come back later."""

import tensorflow as tf

from seq2rnn.export.graph import strings
from seq2rnn.export.graph.strings import has, initial, is_match, with_initial
from seq2rnn.export.graph.words import CAPITAL, CAPITALISED, GraphLexicon, Words, case_of
from seq2rnn.text.languages import base_language
from seq2rnn.text.segment import GAP
from seq2rnn.text.stages.casing import BEFORE_CAPITALS, MIN_SHOUTED_LETTERS, MIN_WORDS_OF_A_SENTENCE
from seq2rnn.text.stages.openings import OPENING_SIGN


def truecase(text: tf.Tensor, lexicon: GraphLexicon) -> tuple[tf.Tensor, tf.Tensor]:
    """The texts as the model knows their words, and whether each was shouted."""
    words, is_upper = Words(text, lexicon), ~has(text, r"\p{Ll}")
    in_heading = words.of_text(is_upper | _is_title_case(words))
    is_kept = _keeps_its_case(words, in_heading, lexicon)
    forms = lexicon.usual_form(tf.where(is_kept, "", words.found), words.usual_case)
    is_ending = in_heading & (words.length <= 2) & has(words.context, rf"\pL['’]$|{GAP}$")
    needs_capital = words.starts_sentence & ~has(forms, CAPITAL)
    forms = tf.where(needs_capital, with_initial(forms, initial(words.found)), forms)
    forms = tf.where(is_ending, strings.lower(words.found), tf.where(is_kept, words.found, forms))

    shouted = words.total((forms != words.found) & (words.length > 1))
    usual = words.total(words.is_known_form & (words.length > 1))
    text = words.replaced(forms)
    if lexicon.recorded.starts_with_capital:
        text = tf.where(_lacks_its_capital(text, words, lexicon), strings.capitalise(text), text)
    return text, is_upper & (shouted > 0) & (shouted >= usual)


def respell_openings(text: tf.Tensor, lexicon: GraphLexicon) -> tf.Tensor:
    """A space follows each sign that opens a word, and a rare first word loses its capital."""
    sign, rest = strings.extract(text, "^[¿¡]"), strings.remove(text, "^[¿¡]")
    first = strings.extract(rest, r"^[\pL\pM]+")
    cases = lexicon.cases(first)
    usual = lexicon.usual_form(first, cases[:, 0])
    is_known_form = tf.reduce_any(cases == case_of(first)[:, None], 1)
    is_familiar = is_known_form | strings.is_among(first, lexicon.recorded.openers)
    is_lowered = is_match(first, CAPITALISED) & ~is_familiar & ~has(usual, CAPITAL)
    text = tf.where(is_lowered, sign + usual + strings.remove(rest, r"^[\pL\pM]+"), text)
    return strings.replace(text, rf"(^|[^\pL\pM\pN])({OPENING_SIGN})(\pL)", r"\1\2 \3")


def capitalise(output: tf.Tensor, source: tf.Tensor, language: str) -> tf.Tensor:
    """Gives the translation's first word a capital, if the source opens with one."""
    opening, rest = strings.extract(output, "^[¿¡ ]+"), strings.remove(output, "^[¿¡ ]+")
    letter = initial(rest)  # Turkish keeps the dot of its i here, and Greek keeps its accents.
    capital = tf.where(letter == "i", in_capitals(letter, language), strings.upper(letter))
    is_lower = has(rest, r"^\p{Ll}[^\p{Lu}'’ ]*(?:['’ ]|$)")
    is_due = is_lower & has(source, r"^[^\pL\pN{%$@/]*\p{Lu}")
    return tf.where(is_due, opening + with_initial(rest, capital), output)


def in_capitals(text: tf.Tensor, language: str) -> tf.Tensor:
    table = BEFORE_CAPITALS.get(base_language(language), {})
    return strings.upper(strings.translate(text, {chr(a): chr(b) for a, b in table.items()}))


def _keeps_its_case(words: Words, in_heading: tf.Tensor, lexicon: GraphLexicon) -> tf.Tensor:
    kinds, is_capitalised = lexicon.recorded.name_kinds, is_match(words.found, CAPITALISED)
    may_be_name = _is_part_of_name(words) | ("word" in kinds) | ~is_capitalised
    is_upper, is_short = ~has(words.found, r"\p{Ll}"), words.length < MIN_SHOUTED_LETTERS
    in_prose = words.is_known_form | tf.where(is_upper, is_short, may_be_name)
    if_known = tf.where(in_heading, words.follows_title, in_prose)
    if_unknown = ~in_heading | ((words.length > 1) & ("first" in kinds))
    is_usual = ~words.has_capital | (words.starts_sentence & is_capitalised)
    return is_usual | tf.where(words.is_known, if_known, if_unknown)


def _is_part_of_name(words: Words) -> tf.Tensor:
    is_name = is_match(words.found, CAPITALISED) & ~words.is_known
    return words.previous(is_name, False) | words.following(is_name, False) | words.follows_title


def _is_title_case(words: Words) -> tf.Tensor:
    """Short words may be in lower case. At least one capital must be unusual, and in no name."""
    is_lower = ~words.has_capital & (words.numbers > 0)
    is_capital = words.has_capital & (words.numbers > 0)
    is_in_name = words.of_text(words.total(is_lower) > 0) & _is_part_of_name(words)
    return (
        (words.total(is_lower) <= words.total(is_capital))
        & (words.total(is_lower & (words.length > 4)) == 0)
        & (words.total(is_capital & (words.usual_case == "a") & ~is_in_name) > 0)
    )


def _lacks_its_capital(text: tf.Tensor, words: Words, lexicon: GraphLexicon) -> tf.Tensor:
    first = strings.capitalise(strings.extract(text, r"^[\pL\pM]+"))
    is_sentence = (words.total(words.length > 0) >= MIN_WORDS_OF_A_SENTENCE) | has(text, "[.!?]$")
    return is_sentence & (lexicon.count_pieces(first) == 1)
