"""The tokenizers for a corpus: learned from its text, loaded from files, or a parent's extended."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from seq2rnn.config.schema import TokenizerConfig
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.text import vocabulary
from seq2rnn.text.extension import extend, is_extension
from seq2rnn.text.scripts import scripts_in
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

MAX_MODEL_BYTES = 100 * 10**6
# These two texts detect a model that normalises text and a model that has no byte fallback.
_ROUND_TRIP_TESTS = ("Ａ，m²\xa0ﬁ", "\U0001f9ad \U00010330")


class _Plan(NamedTuple):
    """One vocabulary to make: the texts that it is for and, if the user gave one, its file."""

    texts: list[str]
    path: str | None


def build_tokenizers(
    config: TokenizerConfig, pairs: Sequence[Pair], kind: CorpusKind
) -> Tokenizers:
    """Loads the models that the config names, and learns the others from the cleaned pairs."""
    size, minimum = config.vocab_size or 0, min_vocab_size(config, pairs, kind)
    if size < minimum:
        raise UserError(
            f"`tokenizer.vocab_size` is {size}, too small for the characters of this corpus. "
            f"The least that works is {minimum}, and subwords need room beyond that. "
            "Raise it, or leave it unset to have it chosen."
        )
    verbatim = kind.running_text

    def learn(texts: Sequence[str]) -> Tokenizer:
        model = vocabulary.learn_model(texts, config.type, size, verbatim)
        return Tokenizer(vocabulary.without_rare_pieces(model, map(" ".join, pairs)))

    tokenizers = [
        _load(path, texts, verbatim) if path else learn(texts)
        for texts, path in _plans(config, pairs, kind)
    ]
    return Tokenizers(source=tokenizers[0], target=tokenizers[-1])


def extend_tokenizers(
    parent: Tokenizers, size: int, pairs: Sequence[Pair], kind: CorpusKind
) -> Tokenizers:
    """`size` is that of a vocabulary for these pairs alone."""
    plans = _plans(TokenizerConfig(joint=parent.joint), pairs, kind)
    tokenizers = [
        extend(old, plan.texts, size, kind.running_text)
        for old, plan in zip(parent, plans, strict=False)
    ]
    return Tokenizers(source=tokenizers[0], target=tokenizers[-1])


def named_extension(config: TokenizerConfig, parent: Tokenizers) -> Tokenizers | None:
    """The tokenizers that the config names, if they are the parent's or extend them."""
    source, target = config.source_path or config.path, config.target_path or config.path
    if not (source and target):
        return None
    named = Tokenizers(_read(Path(source)), _read(Path(target)))
    return named if is_extension(named, parent) else None


def min_vocab_size(config: TokenizerConfig, pairs: Sequence[Pair], kind: CorpusKind) -> int:
    """The smallest `vocab_size` that `build_tokenizers` accepts: 0 if it has nothing to learn."""
    plans = _plans(config, pairs, kind)
    return max((vocabulary.min_size(texts) for texts, path in plans if not path), default=0)


def joins_two_scripts(config: TokenizerConfig, pairs: Sequence[Pair], kind: CorpusKind) -> bool:
    """Whether one vocabulary serves sources and targets whose commonest scripts differ."""
    if not kind.parallel or len(_plans(config, pairs, kind)) > 1:
        return False
    source_scripts = scripts_in(pair.source for pair in pairs)
    return source_scripts[:1] != scripts_in(pair.target for pair in pairs)[:1]


def _plans(config: TokenizerConfig, pairs: Sequence[Pair], kind: CorpusKind) -> list[_Plan]:
    """One plan for all text, or the source's and then the target's."""
    source = _Plan([pair.source for pair in pairs], config.source_path or config.path)
    if not kind.parallel:
        return [source]
    target = _Plan([pair.target for pair in pairs], config.target_path or config.path)
    if source.path == target.path and (source.path or config.joint):
        return [_Plan(source.texts + target.texts, source.path)]
    return [source, target]


def _load(path: str, texts: Sequence[str], verbatim: bool) -> Tokenizer:
    tokenizer = _read(Path(path))
    if verbatim and not (len(tokenizer.encode("\n")) == 1 and tokenizer.round_trips(" \n  ")):
        raise UserError(
            f"The tokenizer {path} adds or drops spaces or line ends, which a language model "
            "must keep. Give another language model's, or leave `tokenizer.path` unset."
        )
    if tokenizer.end_id < 0:
        raise UserError(
            f"The tokenizer {path} has no end-of-sentence piece, so a translation could never "
            "stop. Give a model that was trained with an `eos_id`."
        )
    samples = [*texts[:: len(texts) // 1000 + 1], *_ROUND_TRIP_TESTS]
    if text := next((text for text in samples if not tokenizer.round_trips(text)), None):
        result = tokenizer.decode(tokenizer.encode(text))
        log.warn(f"The tokenizer {path} is not lossless: {text!r} comes back {result!r}.")
    return tokenizer


def _read(path: Path) -> Tokenizer:
    try:
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise UserError(
                f"The tokenizer {path} is over the limit of {MAX_MODEL_BYTES / 1e6:g} MB."
            )
        return Tokenizer(path.read_bytes())
    except OSError as error:
        raise UserError(f"Could not read the tokenizer {path}: {error.strerror}.") from error
    except RuntimeError as error:
        raise UserError(
            f"The tokenizer {path} is not a SentencePiece model. "
            "Give the `.model` file that SentencePiece wrote, not its `.vocab`."
        ) from error
