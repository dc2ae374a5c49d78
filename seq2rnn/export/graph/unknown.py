"""Protects what the model has never seen: names, symbols and words in other scripts."""

import tensorflow as tf

from seq2rnn.export.graph import strings
from seq2rnn.export.graph.spans import END, MARKED, START, Segments
from seq2rnn.export.graph.strings import Matches, has, is_among, is_match, replace
from seq2rnn.export.graph.words import GraphLexicon, Words
from seq2rnn.text.stages.unknown import CONNECTOR, UnknownWords


def protect(source: Segments, lexicon: GraphLexicon) -> Segments:
    """Neighbours, such as a first name and a surname, make one span."""
    unknown = strings.as_class(strings.characters(UnknownWords(lexicon.lexicon).copies))
    pattern = rf"{START}[^{END}]*{END}|[{unknown}][\pM\p{{Lm}}\x{{200c}}\x{{200d}}]*"
    matches = Matches(_mark_names(source.text, lexicon), pattern)
    marked = matches.replaced(replace(matches.found, f"^[^{START}].*", MARKED))
    return source.protect(replace(marked, f"{END}({CONNECTOR.pattern}){START}", r"\1"))


def _mark_names(text: tf.Tensor, lexicon: GraphLexicon) -> tf.Tensor:
    words, kinds = Words(text, lexicon), lexicon.recorded.name_kinds
    is_name = tf.where(
        words.starts_sentence,
        ~words.is_known & ("first" in kinds),
        ~words.is_known_form & ("unknown" in kinds),
    )
    is_name &= words.has_capital & (words.length > 1)
    if lexicon.recorded.translated_scripts:
        translated = strings.characters(lambda x: not lexicon.lexicon.may_copy(x))
        is_name &= ~has(words.found, f"^[{strings.as_class(translated)}]")
    # A name takes in an initial, as in O'Brien, or a title that the model hardly knows.
    is_initial = is_match(words.context, r"\p{Lu}(?:['’]|\. ?)")
    is_initial &= ~words.previous(is_among(words.found, lexicon.recorded.openers), False)
    is_rare = words.previous(lexicon.count_pieces(words.found) > 1, False)
    has_prefix = is_name & (is_initial | (words.follows_title & is_rare))
    is_prefix = words.following(has_prefix, False)
    start = tf.where((is_name | is_prefix) & ~has_prefix, START, "")
    return words.replaced(start + words.found + tf.where(is_name & ~is_prefix, END, ""))
