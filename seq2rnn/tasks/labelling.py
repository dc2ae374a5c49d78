"""Classifying and tagging, as the training loop sees them."""

import tensorflow as tf

from seq2rnn.corpus.labels import labels_in
from seq2rnn.hardware.device import Device
from seq2rnn.inference.labeller import Labeller
from seq2rnn.layers.dropout import Noise
from seq2rnn.tasks.base import BaseTask, Batch
from seq2rnn.training.objective import Loss, Validation


class LabellingTask(BaseTask):
    def prepare(self, device: Device) -> None:
        self.labeller = Labeller(self.blueprint, self.model, device)
        self.numbers = {label: number for number, label in enumerate(self.labeller.labels)}

    def loss(self, batch: Batch, noise: Noise, spent: tf.Tensor) -> Loss:
        text, labels = batch
        loss = self.model.loss(text, labels, noise, self.training.label_smoothing)
        return Loss(tf.reduce_sum(loss), tf.reduce_sum(labels.length - 1))

    def validate(self) -> Validation:
        """The loss of the labels that the model knows, without smoothing, and the accuracy."""
        results = self.labeller.log_probabilities(pair.source for pair in self.dev)
        losses = [
            -float(span[self.numbers[label]])
            for pair, spans in zip(self.dev, results, strict=True)
            for label, span in zip(labels_in(pair.target, self.labeller.task), spans, strict=False)
            if label in self.numbers
        ]
        accuracy = self.labeller.score(self.dev, results).accuracy
        return Validation(sum(losses) / max(len(losses), 1), "accuracy", accuracy)
