"""The machine's rate of matrix products, which this prints when run, and a model's use of it."""

import sys
import time
from pathlib import Path

from seq2rnn import runtime
from seq2rnn.storage.model_folder import read_model

SIZE = 1024
PRODUCTS = 40


def flops_per_target_token(model: Path) -> float:
    """Training's products with weights, at 6 FLOP a weight: 2 forwards and 4 backwards.

    Padding, attention's sums and all that is not a matrix product count as waste.
    """
    blueprint, weights = read_model(model)
    total = 0.0
    for name, weight in weights.items():
        if weight.ndim == 2 and "bridge" not in name:  # The bridge is used once a sentence.
            reads_source = name.startswith("encoder") or "from_values" in name
            total += 6 * weight.size / (blueprint.settings.length_ratio if reads_source else 1)
    return total


def peak_flops(threads: int) -> float:
    """The best of five bursts of large float32 products, one stream of them on each thread."""
    runtime.tune_process(threads, verbose=False)
    runtime.import_tensorflow()
    import tensorflow as tf

    from seq2rnn.device import Device

    device, matrix = Device("cpu", threads), tf.random.normal([SIZE, SIZE])
    square = device.compile(lambda x: (x @ x)[0, 0], [tf.TensorSpec([SIZE, SIZE])])
    rates = []
    for _ in range(5):
        started = time.perf_counter()
        list(device.map(square, [matrix] * PRODUCTS))
        rates.append(PRODUCTS * 2 * SIZE**3 / (time.perf_counter() - started))
    return max(rates)


if __name__ == "__main__":
    print(peak_flops(int(sys.argv[1])))
