"""Translation, as the training loop sees it."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from seq2rnn.config.schema import ForcingSchedule
from seq2rnn.data.batches import plan_epoch
from seq2rnn.data.corpus import Corpus
from seq2rnn.data.examples import Examples
from seq2rnn.device import Device
from seq2rnn.inference.engine import Engine, build_model
from seq2rnn.inference.translator import MOST_PIECES_TO_SCORE, Translator
from seq2rnn.layers.noise import Noise
from seq2rnn.metrics import Scorer
from seq2rnn.models.translation import SENTENCES, Sentences
from seq2rnn.storage.checkpoints import Origin
from seq2rnn.storage.model_folder import Blueprint
from seq2rnn.tasks.description import describe
from seq2rnn.training.task import Validation

Batch = tuple[Sentences, Sentences]


class TranslationTask:
    signature = (SENTENCES, SENTENCES)

    def __init__(self, origin: Origin, corpus: Corpus, examples: Examples, device: Device) -> None:
        self.config = config = origin.config
        self.source, self.target, self.weights, _ = examples
        self.dev = corpus.dev
        self.blueprint = Blueprint(describe(origin, corpus, examples), origin.tokenizers)
        with device.scope():
            self.model = build_model(self.blueprint, config.seed)
            self.engine = Engine(self.blueprint, self.model)
        self.translator = Translator(self.engine, device)
        self.scorer = Scorer(config.data.target_language)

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
