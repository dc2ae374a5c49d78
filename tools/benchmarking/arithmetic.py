"""The machine's rate of matrix products, which this prints when run, and a model's use of it."""

import subprocess
import sys
import time
from pathlib import Path

from seq2rnn.hardware import process
from seq2rnn.storage.model_folder import read_model

SHAPES = [(900, 256, 768), (1000, 1000, 1000), (500, 500, 500)]
FLOPS_PER_BURST = 4e10


def flops_per_target_token(model: Path) -> float:
    """Training's products with weights, at 6 FLOP a weight: 2 forwards and 4 backwards.

    Padding, attention's sums and all that is not a matrix product count as waste. Of the
    output layer, only the shortlist's rows count.
    """
    (metadata, _), weights = read_model(model)
    total = 0.0
    for name, weight in weights.items():
        if weight.ndim == 2 and "bridge" not in name:  # The bridge is used once a sentence.
            reads_source = name.startswith("encoder") or "from_values" in name
            rows = len(metadata.shortlist) if name.endswith("table") else len(weight)
            total += (
                6 * rows * weight.shape[1] / (metadata.largest_length_ratio if reads_source else 1)
            )
    return total


def measure_peak(threads: int) -> float:
    """In GFLOP/s. It takes a process of its own, whose settings can be chosen."""
    output = subprocess.check_output([sys.executable, __file__, str(threads)])
    return float(output) / 1e9


def peak_flops(threads: int) -> float:
    """The best of several bursts of large float32 products, one stream of them on each thread."""
    process.tune_process(threads, verbose=False)
    process.import_tensorflow()
    import tensorflow as tf

    from seq2rnn.hardware.device import Device

    device, rates = Device("cpu", threads), []
    multiply = device.compile(lambda a, b: a @ b, [tf.TensorSpec([None, None])] * 2)
    for rows, inner, columns in SHAPES * 3:
        flops = 2 * rows * inner * columns
        count = threads * round(FLOPS_PER_BURST / flops / 2)
        factors = tf.random.normal([rows, inner]), tf.random.normal([inner, columns])
        started = time.perf_counter()
        list(device.map(lambda pair: multiply(*pair).shape, [factors] * count))
        rates.append(count * flops / (time.perf_counter() - started))
    return max(rates)


if __name__ == "__main__":
    print(peak_flops(int(sys.argv[1])))
