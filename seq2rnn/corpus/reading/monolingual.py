"""Reads text in one language, for back-translation, and checks that it is in that language."""

from collections.abc import Iterator, Sequence
from itertools import islice

from seq2rnn.config.locations import is_corpus_name
from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import PairFile, spread
from seq2rnn.corpus.reading.carving import text_key
from seq2rnn.corpus.reading.held_out import held_out_texts
from seq2rnn.corpus.reading.named import monolingual_path
from seq2rnn.errors import UserError
from seq2rnn.files.lines import read_lines
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.cleaning import clean
from seq2rnn.text.identification import LetterModel
from seq2rnn.text.scripts import has_letters
from seq2rnn.text.segment import Pair
from seq2rnn.text.stages import sentences

SAMPLE_LINES = 2000
CLEAR_GAP = 0.2
"""In nats for each byte. Two languages that are closer than this cannot be told apart."""
MAX_SENTENCES = 1_000_000
"""Of each file. A run back-translates fewer than this, so the rest is not read."""


def read_monolingual(data: DataConfig, side: str, corpora: list[Corpus]) -> Sequence[Pair]:
    """The sentences under `data.monolingual.<side>`, without any that dev or test holds."""
    parts = getattr(data.monolingual, side) or ()
    if not parts:
        return ()
    corpus = corpora[0]
    key, language = f"data.monolingual.{side}", getattr(corpus.direction, side)
    sample = spread(corpus.train, SAMPLE_LINES)
    models = {name: LetterModel([getattr(x, name) for x in sample]) for name in Pair._fields}
    held_out = {
        text_key(text)
        for line in held_out_texts(corpora, language)
        for text in (line, *sentences.split(line, language))
    }

    def usable(part: Part) -> Iterator[Pair]:
        lines = filter(has_letters, map(clean, _lines(part, key)))
        texts = (text for line in lines for text in sentences.split(line, language))
        kept = (x for x in texts if len(x) <= data.max_characters and text_key(x) not in held_out)
        return (Pair(text, "") for text in islice(kept, MAX_SENTENCES))

    def checked() -> Iterator[Pair]:
        for part in parts:
            lines = PairFile.spool(usable(part))
            texts = [pair.source for pair in spread(lines, SAMPLE_LINES)]
            _check_language(texts, f"`{key}`: {part.location}", side, models, corpus)
            yield from lines

    return PairFile.spool(checked())


def _lines(part: Part, key: str) -> Iterator[str]:
    if not part.path or part != Part(path=part.path, encoding=part.encoding):
        raise UserError(f"`{key}` is a file of text. Give only its `path`, and perhaps `encoding`.")
    path = monolingual_path(part.path) if is_corpus_name(part.path) else part.path
    return read_lines(path, part.encodings[0])


def _check_language(
    texts: list[str], where: str, side: str, models: dict[str, LetterModel], corpus: Corpus
) -> None:
    if not texts:
        raise UserError(f"{where} has no text, apart from what dev and test hold.")
    language = getattr(corpus.direction, side)
    surprise = {name: model.surprise(texts) for name, model in models.items()}
    likeliest = min(surprise, key=surprise.__getitem__)
    if surprise[likeliest] + CLEAR_GAP < surprise[side] and models[likeliest].accepts(texts):
        raise UserError(
            f"{where} looks like {getattr(corpus.direction, likeliest)}, not {language}. "
            f"Give it as `data.monolingual.{likeliest}`."
        )
    if not models[side].accepts(texts):
        example = excerpt(texts[len(texts) // 2])
        raise UserError(
            f"{where} does not look like the {language} of `data.train`. It has {example}. "
            "Give text in the same language, script and spelling."
        )
