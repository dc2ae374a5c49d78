"""Brings what an earlier format stored up to date, so that all other code knows one format.

Format 2 added the sources' words and characters to a translation model's metadata. It also allows
what needs no migration: further directions, values tuned on dev, a cell that is not built in,
`graphs.npz`, weights in 8 bits, and back-translated pairs in checkpoints.

Format 3 keeps the sources' words only as hashes. Its profiles say which kinds of name are copied,
which words open and end sentences, and where the corpus copies otherwise than by shape. They have
a word table, which only `fit` can add to an older model. Its checkpoints say which version of the
readers made their digests. Its runs also record their training text, and keep their parent.
"""

from typing import Any

from seq2rnn.text.known_words import KnownWords
from seq2rnn.text.lexicon import guess_names
from seq2rnn.text.profile import Copying, SourceText
from seq2rnn.text.scripts import scripts_in
from seq2rnn.text.stages.signs import ANY_NUMBER
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

Values = dict[str, Any]

_LETTERS_PER_PIECE_OF_A_WORD = 3
_HALF_AN_ALPHABET = 15
_MONTHS_ARE_NUMBERS = ("zh", "ja", "ko", "vi")
_COMMON_WORDS, _LONGEST_NON_FINAL = 40, 4


def migrate_metadata(values: Values, version: int, tokenizers: Tokenizers) -> Values:
    if version >= 3 or values.get("task", "translate") != "translate":
        return values
    values = _with_copying(values, tokenizers)
    # A run of format 1 that was resumed in format 2 lacks this too.
    if not values.get("source_text"):
        return values | {"source_text": _estimate_sources(values, tokenizers)}
    others = [_with_copying(other, tokenizers) for other in values.get("others", [])]
    others = [_from_format_2(other, tokenizers) for other in others]
    return _from_format_2(values, tokenizers) | {"others": others}


def migrate_checkpoint_header(header: Values, tokenizers: Tokenizers) -> Values:
    settings = migrate_metadata(header["settings"], header["format_version"], tokenizers)
    return {"reader_version": 0} | header | {"settings": settings}


def migrate_weights_header(header: Values) -> Values:
    """Format 1 recorded no checksums of the tokenizers, so there are none to compare."""
    return {"tokenizers": {}} | header


def _from_format_2(profile: Values, tokenizers: Tokenizers) -> Values:
    """That format copied an unknown word only if it had fewer letters per piece than a limit."""
    sources = profile["source_text"]
    limits = {"unknown": sources["names"]["inside"], "first": sources["names"]["at_start"]}
    changes = {
        "words": KnownWords.of(sources["words"]),
        "name_kinds": [kind for kind, x in limits.items() if x >= _LETTERS_PER_PIECE_OF_A_WORD],
        # The targets' scripts were not recorded. Only Cherokee's words all look like names.
        "translated_scripts": [x for x in sources["scripts"] if x == "CHEROKEE"],
        **_estimate_edges(sources["words"], tokenizers),
    }
    return profile | {"source_text": sources | changes}


def _estimate_edges(words: list[str], tokenizers: Tokenizers) -> Values:
    """`words` are the known forms, the commonest first.

    A word often opens a sentence if it is one piece with a capital. Short common words end none.
    """
    forms = set(words)
    pieces = {x[1:] for x in tokenizers.source.text_pieces.values() if x[0] == "▁"}
    common = pieces.intersection(words[:_COMMON_WORDS])
    return {
        "openers": sorted(x for x in pieces - forms if x.istitle() and x.lower() in forms),
        "non_final": sorted(x for x in common if len(x) <= _LONGEST_NON_FINAL),
    }


def _with_copying(profile: Values, tokenizers: Tokenizers) -> Values:
    letters, added_signs = map(_estimate_letters, tokenizers)
    if profile.get("target_language", "")[:2] in _MONTHS_ARE_NUMBERS:
        added_signs += ANY_NUMBER
    return profile | {"copying": Copying(letters=letters, added_signs=added_signs)}


def _estimate_letters(tokenizer: Tokenizer) -> str:
    """A sign is taken for a letter if it is commoner than half the alphabet."""
    # Pieces are listed by frequency, the commonest first.
    characters = [x for x in tokenizer.text_pieces.values() if len(x) == 1]
    letters = [rank for rank, character in enumerate(characters) if character.islower()]
    common = characters[: max(letters[:_HALF_AN_ALPHABET], default=0)]
    return "".join(sign for sign in "+:=`" if sign in common)


def _estimate_sources(values: Values, tokenizers: Tokenizers) -> SourceText:
    """All that format 1 says about its sources is in the tokenizer, whose pieces show few words.

    So no share of unknown words is suspicious, and a sentence's first word is never taken for a
    name: "Now" may be cut into pieces just as "John" is.
    """
    pieces, written = tokenizers.source.text_pieces, set(values["shortlist"])
    # In a joint vocabulary, only the pieces that no target holds surely come from the sources.
    from_sources = [piece for id_, piece in pieces.items() if id_ not in written]
    if not tokenizers.joint or len(from_sources) < len(pieces) / 10:
        from_sources = list(pieces.values())
    words = [piece[1:] for piece in from_sources if piece[0] == "▁" and piece[1:].isalpha()]
    # A piece with a capital may be there only because the word often starts a sentence.
    in_lower_case = set(filter(str.islower, words))
    words = [word for word in words if word.islower() or word.lower() not in in_lower_case]
    scripts = scripts_in(from_sources)
    target_scripts = scripts_in(tokenizers.target.text_pieces.get(id_, "") for id_ in written)
    names = guess_names(values["source_language"], scripts, target_scripts)
    return SourceText(
        words=KnownWords.of(words),
        characters="".join(sorted(piece for piece in pieces.values() if len(piece) == 1)),
        scripts=scripts,
        unknown_share=1,
        starts_with_capital=True,
        name_kinds=[kind for kind in names if kind != "first"],
        **_estimate_edges(words, tokenizers),
    )
