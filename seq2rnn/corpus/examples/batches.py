"""Groups sentences into batches, in an order that depends only on the seed and the epoch."""

import numpy as np

from seq2rnn.corpus.examples.encoded import Encoded, Padded

POOL = 200_000
"""A shuffled epoch is sorted by length in pools of this many rows, which bounds the memory."""


def cut_batches(order: np.ndarray, sizes: np.ndarray, capacity: int) -> list[np.ndarray]:
    """Cuts rows of these sizes, in order, into batches whose padded size is within `capacity`.

    A row that is too large alone gets a batch of its own.
    """
    starts, longest_row = [0], 0
    for index, size in enumerate(sizes.tolist()):
        longest_row = max(longest_row, size)
        if index > starts[-1] and (index - starts[-1] + 1) * longest_row > capacity:
            starts.append(index)
            longest_row = size
    return np.split(order, starts[1:]) if len(order) else []


def plan_epoch(
    source: Encoded, target: Encoded, weights: np.ndarray, batch_tokens: int, seed: int, epoch: int
) -> list[np.ndarray]:
    """One epoch's batches of row numbers: each of similar lengths, all in a random order.

    A pair of weight 2.5 is shown twice, and a third time in half of the epochs.
    """
    random = np.random.default_rng([seed, epoch])
    repeated = []
    for start in range(0, len(weights), POOL):
        chunk = weights[start : start + POOL]
        numbers = np.arange(start, start + len(chunk), dtype=np.int32)
        repeated.append(np.repeat(numbers, (chunk + random.random(len(chunk))).astype(np.int64)))
    rows = np.concatenate(repeated)
    repeated.clear()
    if not len(rows):
        rows = random.integers(len(weights), size=1).astype(np.int32)
    random.shuffle(rows)
    # A batch is measured in target pieces, but a source that is far longer than usual counts too.
    usual_ratio, batches = len(source) / len(target), []
    for pool in np.array_split(rows, len(rows) // POOL + 1):
        pool[:] = pool[np.lexsort((source.lengths[pool], target.lengths[pool]))]
        sizes = np.maximum(target.lengths[pool], source.lengths[pool] / (2 * usual_ratio))
        batches += cut_batches(pool, sizes, batch_tokens)
    return [batches[index] for index in random.permutation(len(batches))]


def to_bucket(source: Padded, target: Padded, extra_target_length: int) -> tuple[Padded, Padded]:
    """Pads a batch to one of a few shapes: rows to a power of two, time to 16, 24, 32, 48, 64..."""
    rows = 1 << (len(source[0]) - 1).bit_length()
    longest = max(source[0].shape[1], target[0].shape[1], 16)
    power = 1 << (longest - 1).bit_length()
    time = power * 3 // 4 if longest <= power * 3 // 4 else power

    def pad(ids: np.ndarray, lengths: np.ndarray, extra_length: int) -> Padded:
        more = rows - len(ids)
        ids = np.pad(ids, [(0, more), (0, time - ids.shape[1])], "edge")
        return ids, np.pad(lengths, (0, more), constant_values=extra_length)

    return pad(*source, 1), pad(*target, extra_target_length)
