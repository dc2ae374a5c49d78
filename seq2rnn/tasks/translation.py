"""Translation, as the training loop sees it."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from seq2rnn.config.schema import Config, ForcingSchedule
from seq2rnn.data.batches import Encoded, plan_epoch
from seq2rnn.data.corpus import Corpus
from seq2rnn.data.sentences import count_sentences
from seq2rnn.data.text import Pair
from seq2rnn.data.tokenizer import Tokenizer, Tokenizers
from seq2rnn.device import Device
from seq2rnn.inference.engine import Engine, build_model
from seq2rnn.inference.translator import MOST_PIECES_TO_SCORE, Translator
from seq2rnn.layers.noise import Noise
from seq2rnn.metrics import Scorer
from seq2rnn.models.translation import SENTENCES, Sentences
from seq2rnn.storage.model_folder import Blueprint, ModelSettings
from seq2rnn.training.task import Validation

Batch = tuple[Sentences, Sentences]


class TranslationTask:
    signature = (SENTENCES, SENTENCES)

    def __init__(
        self, config: Config, corpus: Corpus, tokenizers: Tokenizers, device: Device
    ) -> None:
        self.config, self.dev = config, corpus.dev
        self.source = _encode(tokenizers.source, [pair.source for pair in corpus.train])
        self.target = _encode(tokenizers.target, [pair.target for pair in corpus.train])
        self.weights = np.array(corpus.weights)
        settings = ModelSettings(
            source_language=config.data.source_language,
            target_language=config.data.target_language,
            model=config.model,
            longest_source=int(self.source.lengths.max()) - 1,
            usual_sentences=_usual_sentences(corpus.train),
            length_ratio=round(self.target.lengths.sum() / self.source.lengths.sum(), 3),
            shortlist=self.target.distinct_ids(),
        )
        self.blueprint = Blueprint(settings, tokenizers)
        with device.scope():
            self.model = build_model(self.blueprint, config.seed)
            self.engine = Engine(self.blueprint, self.model)
        self.translator = Translator(self.engine, device)
        self.scorer = Scorer(config.data.target_language)

    @property
    def target_tokens(self) -> int:
        """In one epoch."""
        return round(self.target.lengths @ self.weights)

    def plan(self, epoch: int) -> Sequence[np.ndarray]:
        tokens, seed = self.config.training.batch_tokens, self.config.seed
        return plan_epoch(self.source, self.target, self.weights, tokens, seed, epoch)

    def batch(self, rows: np.ndarray) -> Batch:
        return Sentences(*self.source.padded(rows)), Sentences(*self.target.padded(rows))

    def loss(self, batch: Batch, noise: Noise, spent: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        (source, target), training = batch, self.config.training
        fed, ratio = None, training.teacher_forcing
        if ratio != 1:
            if isinstance(ratio, ForcingSchedule):
                ratio = ratio.start + (ratio.end - ratio.start) * spent
            fed = self.model.mix_guesses(source, target, noise.chance(tf.shape(target.ids), ratio))
        forced = self.model.force(
            source, target, fed=fed, noise=noise, smoothing=training.label_smoothing
        )
        return tf.reduce_sum(forced.loss), tf.reduce_sum(target.length)

    def validate(self) -> Validation:
        """The loss for each piece, without smoothing, and the BLEU of greedy search."""
        sources, targets = zip(*self.dev, strict=True)
        # Only the start of a runaway line counts towards the loss. BLEU sees all of it.
        most = MOST_PIECES_TO_SCORE // 5  # A character is at most four byte pieces.
        scores = self.translator.score([s[:most] for s in sources], [t[:most] for t in targets])
        loss = -sum(s.log_probability for s in scores) / sum(s.tokens for s in scores)
        if not np.isfinite(loss):
            return Validation(loss, "BLEU", 0)
        self.engine.refresh()
        bleu = self.scorer.bleu(self.translator.translate(sources, beam=1), [targets])
        return Validation(loss, "BLEU", bleu)


def _usual_sentences(pairs: list[Pair]) -> int:
    sample = pairs[:: len(pairs) // 2000 + 1]
    counts = [count_sentences(source) for source, _ in sample]
    return int(np.quantile(counts, 0.95))


def _encode(tokenizer: Tokenizer, texts: list[str]) -> Encoded:
    """One at a time, since a large corpus would fill the memory as lists of numbers."""
    return Encoded((tokenizer.encode([text])[0] for text in texts), tokenizer.end_id)
