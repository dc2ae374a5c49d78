"""The machine's rate of matrix products, which this prints when run, and a model's use of it."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import onnx

from seq2rnn.decoding.engines.onnx.engine import open_session
from seq2rnn.hardware import process
from seq2rnn.hardware.threads import ThreadPool
from seq2rnn.storage.model_folder import read_model

SHAPES = [(900, 256, 768), (1000, 1000, 1000), (500, 500, 500)]
FLOPS_PER_BURST = 4e10


def flops_per_target_token(model: Path, shortlist: int = 0) -> float:
    """Training's products with weights, at 6 FLOP a weight: 2 forwards and 4 backwards.

    Padding, attention's sums and all that is not a matrix product count as waste. Of the
    output layer, only the shortlist's rows count.
    """
    (metadata, _), weights = read_model(model)
    total = 0.0
    for name, weight in weights.items():
        if weight.ndim == 2 and "bridge" not in name:  # The bridge is used once a sentence.
            reads_source = name.startswith("encoder") or "from_values" in name
            is_output = name.endswith("table")
            rows = (shortlist or len(metadata.shortlist)) if is_output else len(weight)
            total += (
                6 * rows * weight.shape[1] / (metadata.largest_length_ratio if reads_source else 1)
            )
    return total


def peak_int8_rate(threads: int) -> float:
    """In operations a second: the best of ONNX Runtime's large products, one on each thread."""
    size, kinds = 1024, onnx.TensorProto
    kernel = onnx.numpy_helper.from_array(np.ones((size, size), np.int8), "kernel")
    x = onnx.helper.make_tensor_value_info("x", kinds.UINT8, [size, size])
    y = onnx.helper.make_tensor_value_info("y", kinds.INT32, [size, size])
    product = onnx.helper.make_node("MatMulInteger", ["x", "kernel"], ["y"])
    graph = onnx.helper.make_graph([product], "product", [x], [y], [kernel])
    model = onnx.helper.make_model_gen_version(
        graph, opset_imports=[onnx.helper.make_opsetid("", 18)]
    )
    session, rates = open_session(model.SerializeToString(), {}), []
    inputs = [{"x": np.ones((size, size), np.uint8)}] * 10 * threads
    for _ in range(5):
        started = time.perf_counter()
        list(ThreadPool(threads).map(lambda x: len(session.run(None, x)), inputs))
        rates.append(len(inputs) * 2 * size**3 / (time.perf_counter() - started))
    return max(rates)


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
