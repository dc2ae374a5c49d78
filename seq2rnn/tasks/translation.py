"""Translation, as the training loop sees it."""

import numpy as np
import tensorflow as tf

from seq2rnn.backends.tensorflow.search_graph import Engine
from seq2rnn.config.schema import ForcingSchedule
from seq2rnn.hardware.device import Device
from seq2rnn.inference.translator import MOST_PIECES_TO_SCORE, Translator
from seq2rnn.layers.dropout import Noise
from seq2rnn.metrics.bleu import Scorer
from seq2rnn.tasks.base import BaseTask, Batch
from seq2rnn.training.objective import Loss, Validation


class TranslationTask(BaseTask):
    def prepare(self, device: Device) -> None:
        self.translator = Translator(Engine(self.blueprint, self.model), device)
        self.scorer = Scorer(self.translator.target_language)

    def loss(self, batch: Batch, noise: Noise, spent: tf.Tensor) -> Loss:
        (source, target), training = batch, self.training
        fed, ratio = None, training.teacher_forcing
        if ratio != 1:
            if isinstance(ratio, ForcingSchedule):
                ratio = ratio.start + (ratio.end - ratio.start) * spent
            fed = self.model.mix_guesses(source, target, noise.chance(tf.shape(target.ids), ratio))
        forced = self.model.force(
            source, target, fed=fed, noise=noise, smoothing=training.label_smoothing
        )
        return Loss(tf.reduce_sum(forced.loss), tf.reduce_sum(target.length))

    def validate(self) -> Validation:
        """The loss for each piece, without smoothing, and the BLEU of greedy search."""
        sources, targets = zip(*self.dev, strict=True)
        # Only the start of a runaway line counts towards the loss. BLEU sees all of it.
        most = MOST_PIECES_TO_SCORE // 5  # A character is at most four byte pieces.
        scores = self.translator.score([s[:most] for s in sources], [t[:most] for t in targets])
        loss = -sum(s.log_probability for s in scores) / sum(s.tokens for s in scores)
        if not np.isfinite(loss):
            return Validation(loss, "BLEU", 0)
        self.translator.engine.refresh()
        bleu = self.scorer.bleu(self.translator.translate(sources, beam=1), [targets])
        return Validation(loss, "BLEU", bleu)
