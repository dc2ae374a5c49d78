"""Gradient flow: how much of a loss's gradient reaches the state k steps back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from seq2rnn.hardware.process import release_memory
from seq2rnn.inference.generator import Generator
from seq2rnn.inference.labellers import Labeller
from seq2rnn.inference.translator import Translator
from seq2rnn.layers.scan import recording_states
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.text.segment import Pair

ROWS = 32
MAX_STEPS_BACK = 50
MAX_SOURCE_PIECES = 500
"""Over all rows. The tape keeps attention's values for each of them at each step."""
VANISHED, FADED, EXPLODED = 0.01, 0.3, 10
"""These are sizes relative to the gradient one step back."""


class Probe(NamedTuple):
    loss: Callable[[], tf.Tensor]
    """Runs the model, and gives one loss for each row."""
    position: np.ndarray
    """[batch]: the step at which each row's loss is taken."""
    loop: int
    """The index of the model's loop whose states are measured."""


def gradient_flow(
    predictor: Translator | Labeller | Generator, pairs: Sequence[Pair]
) -> np.ndarray:
    """The gradient's norm at 1, 2, 3... steps back, as the median of long examples."""
    probe = _probe(predictor, pairs)
    release_memory()
    sizes = np.zeros(0) if probe is None else measure(probe)
    release_memory()
    return sizes


def measure(probe: Probe) -> np.ndarray:
    """Measures only the gradient that passes through the state one step before the loss.

    A loss that also reads earlier states directly, as a classifier's does, would hide the decay.
    """
    with recording_states() as loops, tf.GradientTape(persistent=True) as tape:
        loss = tf.reduce_sum(probe.loss())
    states = [tf.nest.flatten(state) for state in loops[probe.loop]]
    nearest = [
        [part * (probe.position == t)[:, None] for part in parts]
        for t, parts in enumerate(tape.gradient(loss, states, unconnected_gradients="zero"))
    ]
    gradients = tape.gradient(states, states, nearest, unconnected_gradients="zero")
    joined = np.array([np.concatenate(parts, 1) for parts in gradients], float)
    norms = np.linalg.norm(joined, axis=2)  # [time, batch]; the first is of the initial state
    sizes = []
    for back in range(int(np.median(probe.position))):
        rows = np.flatnonzero(probe.position > back)
        sizes.append(np.median(norms[probe.position[rows] - back, rows]))
    return np.array(sizes)


def verdict(sizes: np.ndarray) -> str:
    """A sentence that explains the sizes from `gradient_flow`."""
    ratios = sizes / sizes[0]
    if ratios.max() > EXPLODED:
        back = ratios.argmax() + 1
        return f"The gradient explodes: {back} steps back it is {ratios.max():,.0f} times as large."
    if ratios[-1] < VANISHED:
        back = np.flatnonzero(ratios >= VANISHED)[-1] + 1
        return (
            f"The gradient vanishes: beyond {back} steps back, less than {VANISHED:.0%} of it is "
            "left, so this state learns little from anything that far away."
        )
    word = "fades, but does not vanish" if ratios[-1] < FADED else "neither vanishes nor explodes"
    return f"The gradient {word}: {len(sizes)} steps back, it has {ratios[-1]:.0%} of its size."


def _probe(predictor: Translator | Labeller | Generator, pairs: Sequence[Pair]) -> Probe | None:
    if isinstance(predictor, Generator):
        text, model = predictor.encode(pairs), predictor.model
        ids = text.windows(np.arange(ROWS) * len(text) // ROWS, MAX_STEPS_BACK + 2)
        zeros = model.zero_state(ROWS)
        return Probe(lambda: model.score(ids, zeros)[0][:, -1], np.full(ROWS, MAX_STEPS_BACK), -1)
    complete = [pair for pair in pairs if all(pair)]
    if isinstance(predictor, Translator):
        return _translation(predictor, complete)
    return _labelling(predictor, complete)


def _translation(translator: Translator, pairs: Sequence[Pair]) -> Probe | None:
    """The loss of a target's last piece, and the decoder's state."""
    source_tokenizer, target_tokenizer = translator.spec.tokenizers
    rows = [
        (
            source_tokenizer.encode(s)[: 4 * MAX_STEPS_BACK],
            target_tokenizer.encode(t)[: MAX_STEPS_BACK + 1],
        )
        for s, t in pairs
    ]
    if not rows:
        return None
    longest = sorted(rows, key=lambda row: len(row[1]))[-ROWS:]
    count = MAX_SOURCE_PIECES // max(len(source) + 1 for source, _ in longest)
    sources, targets = zip(*longest[-count:], strict=True)
    source, target = (
        PaddedBatch.from_lists(sources, source_tokenizer.end_id),
        PaddedBatch.from_lists(targets, target_tokenizer.end_id),
    )
    last = target.length.numpy() - 2
    return Probe(lambda: _at(translator.model.score(source, target).loss, last), last, -1)


def _labelling(labeller: Labeller, pairs: Sequence[Pair]) -> Probe | None:
    """The loss of a text's last label, and the state of the top layer that reads forwards."""
    tokenizer, model = labeller.spec.tokenizers.source, labeller.model
    numbers = {label: number for number, label in enumerate(labeller.labels)}
    rows = []
    for text, target in pairs:
        ids = tokenizer.encode(text)[: MAX_STEPS_BACK + 1]
        labels = labeller.split(target)[: max(model.starts_span[ids].sum(), 1)]
        if labels[-1] in numbers:
            rows.append((ids, [numbers.get(label, 0) for label in labels]))
    if not rows:
        return None
    texts, truths = zip(*sorted(rows, key=lambda row: len(row[0]))[-ROWS:], strict=True)
    pieces, label_batch = (
        PaddedBatch.from_lists(texts, tokenizer.end_id),
        PaddedBatch.from_lists(truths, 0),
    )
    return Probe(
        lambda: _at(model.score(pieces, label_batch), label_batch.length - 2),
        pieces.length.numpy() - 2,
        -2 if model.architecture.bidirectional else -1,
    )


def _at(loss: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    return tf.gather(loss, positions, batch_dims=1)
