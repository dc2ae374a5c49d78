"""Adds pieces for a new text to a SentencePiece model, after those that it has.

A new piece is a new character, or it joins pieces that the model would have put side by side. So a
text is cut only where it was cut before, and a model that was trained on the old pieces can go on.
"""

from collections import Counter
from collections.abc import Sequence

from sentencepiece import SentencePieceProcessor

from seq2rnn.text import vocabulary
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

MIN_TEXTS_WITH_PIECE = 10
"""A rarer piece could not be learned, and its word is better spelled with the old ones."""
JOINING_BONUS = 0.001
"""What a unigram model gains for each cut that it saves. It is too little to move any other cut."""


def extend(old: Tokenizer, texts: Sequence[str], max_size: int, verbatim: bool) -> Tokenizer:
    """The new pieces come from a vocabulary of `max_size` that is learned from the texts alone."""
    proto, texts = vocabulary.parse(old.proto), list(dict.fromkeys(texts))
    algorithm = proto.trainer_spec.ModelType.Name(proto.trainer_spec.model_type).lower()
    learned = vocabulary.learn_model(texts, algorithm, max_size, verbatim)
    learned = vocabulary.without_rare_pieces(learned, texts, MIN_TEXTS_WITH_PIECE)
    known = {entry.piece for entry in proto.pieces}
    candidates = [x for x in Tokenizer(learned).text_pieces.values() if x not in known]
    with_characters = _with_pieces(old, [x for x in candidates if len(x) == 1])
    joined = [x for x in candidates if len(x) > 1]
    trial = _with_pieces(with_characters, joined)
    uses = Counter(piece for text in texts for piece in set(trial.pieces(trial.encode(text))))
    useful = [x for x in joined if uses[x] >= MIN_TEXTS_WITH_PIECE]
    if algorithm == "bpe":  # It reaches a piece only by way of shorter ones.
        all_useful = " ".join(useful)
        useful = [x for x in joined if x in all_useful]
    return _with_pieces(with_characters, useful)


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


def _with_pieces(tokenizer: Tokenizer, pieces: list[str]) -> Tokenizer:
    """A unigram model's scores are log-probabilities. BPE's give the order of its merges."""
    if not pieces:
        return tokenizer
    proto = vocabulary.parse(tokenizer.proto)
    scores = [entry.score for entry in proto.pieces]
    is_unigram, lowest = proto.trainer_spec.model_type == proto.trainer_spec.UNIGRAM, min(scores)
    for number, (piece, ids) in enumerate(zip(pieces, _spell(tokenizer, pieces), strict=True), 1):
        if not is_unigram:
            score = lowest - number
        elif len(piece) == 1:
            score = lowest
        else:
            score = sum(scores[id_] for id_ in ids) + JOINING_BONUS * (len(ids) - 1)
        proto.pieces.add(piece=piece, score=score)
    return Tokenizer(proto.SerializeToString())
