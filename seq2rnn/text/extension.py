"""Adds pieces for a new text to a SentencePiece model, after those that it has.

A new piece is a new character, or it joins pieces that the model would have put side by side. So a
text is cut only where it was cut before, and a model that was trained on the old pieces can go on.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from sentencepiece import SentencePieceProcessor

from seq2rnn.text import vocabulary
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

MIN_TEXTS_WITH_PIECE = 10
"""A rarer piece could not be learned, and its word is better spelled with the old ones."""
MIN_PIECES_JOINED = 3
"""The model may well know a word of two pieces, and would have to learn it again."""
JOINING_BONUS = 0.001
"""What a unigram model gains for each cut that it saves. It is too little to move any other cut."""


def extend(old: Tokenizer, texts: Sequence[str], max_size: int, verbatim: bool) -> Tokenizer:
    """The new pieces come from a vocabulary of `max_size` that is learned from the texts alone."""
    texts, known = list(dict.fromkeys(texts)), set(old.pieces(range(old.size)))
    algorithm = "char" if _algorithm(old) == "char" else "bpe"  # It joins all of a common word.
    learned = vocabulary.learn_model(texts, algorithm, max_size, verbatim)
    learned = vocabulary.without_rare_pieces(learned, texts, MIN_TEXTS_WITH_PIECE)
    candidates = [x for x in Tokenizer(learned).text_pieces.values() if x not in known]
    with_characters = _with_pieces(old, [x for x in candidates if len(x) == 1])
    spellings = zip(candidates, _spell(old, candidates), strict=True)
    longer = [x for x, ids in spellings if len(x) > 1 and len(ids) >= MIN_PIECES_JOINED]
    trial = _with_pieces(with_characters, longer)
    uses = Counter(piece for text in texts for piece in set(trial.pieces(trial.encode(text))))
    return _with_pieces(with_characters, [x for x in longer if uses[x] >= MIN_TEXTS_WITH_PIECE])


def is_extension(new: Tokenizers, old: Tokenizers) -> bool:
    """Whether each of `new` is its side of `old`, perhaps with more pieces at its end."""
    protos = [vocabulary.parse(side.proto) for side in new]
    for proto, side in zip(protos, old, strict=True):
        del proto.pieces[side.size :]
    return new.joint == old.joint and protos == [vocabulary.parse(side.proto) for side in old]


def spell_new_pieces(new: Tokenizer, old: Tokenizer) -> list[list[int]]:
    """For each piece that `old` lacks, the ids with which it writes the same text."""
    return _spell(old, new.pieces(range(old.size, new.size)))


def _spell(tokenizer: Tokenizer, pieces: list[str]) -> list[list[int]]:
    """A piece is no whole text, so it neither gains nor loses a space."""
    proto = vocabulary.parse(tokenizer.proto)
    proto.normalizer_spec.add_dummy_prefix = proto.normalizer_spec.remove_extra_whitespaces = False
    model = SentencePieceProcessor(model_proto=proto.SerializeToString())
    return [model.encode(piece.replace("▁", " ")) or [model.unk_id()] for piece in pieces]


def _algorithm(tokenizer: Tokenizer) -> str:
    settings = vocabulary.parse(tokenizer.proto).trainer_spec
    return settings.ModelType.Name(settings.model_type).lower()


def _with_pieces(tokenizer: Tokenizer, pieces: list[str]) -> Tokenizer:
    if not pieces:
        return tokenizer
    proto, is_bpe = vocabulary.parse(tokenizer.proto), _algorithm(tokenizer) == "bpe"
    scores = {entry.piece: entry.score for entry in proto.pieces}
    lowest = min(scores.values())

    def add(piece: str, score: float) -> None:
        if piece not in scores:
            scores[piece] = proto.pieces.add(piece=piece, score=score).score

    for piece, ids in zip(pieces, _spell(tokenizer, pieces), strict=True):
        parts = tokenizer.pieces(ids)
        if len(piece) == 1:
            add(piece, lowest)
        elif is_bpe:  # It merges two pieces at a time, in the order of the scores.
            for merged in accumulate(parts):
                add(merged, lowest - len(scores))
        else:  # A unigram model's scores are log-probabilities.
            add(piece, sum(scores[x] for x in parts) + JOINING_BONUS * (len(parts) - 1))
    return Tokenizer(proto.SerializeToString())
