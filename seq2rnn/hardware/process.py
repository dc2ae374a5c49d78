"""The process that TensorFlow will run in: its cores, its settings and its start-up messages.

The command line owns its process and tunes it. The library leaves a host program's settings alone.
"""

import ctypes
import math
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from seq2rnn.errors import UserError
from seq2rnn.hardware.libraries import explaining_broken_imports

CGROUPS = Path("/sys/fs/cgroup")
MAX_THREADS = 256


def available_cores() -> int:
    """The cores that this process may use, by its affinity and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # No such file, or a quota of "max".
            quota, period = map(int, " ".join((CGROUPS / f).read_text() for f in files).split())
            if quota > 0:
                limits.append(math.ceil(quota / period))
    return min(limits)


def tune_process(threads: int | None, verbose: bool) -> None:
    """Sets a process up for seq2rnn alone. Call it before TensorFlow is imported.

    The matrix products of one time step are too small to split between threads. So each operation
    gets one thread, and each core runs its own batch.
    """
    os.environ["KERAS_BACKEND"] = "tensorflow"
    for name, value in {
        "TF_CPP_MIN_LOG_LEVEL": 0 if verbose else 3,
        # oneDNN compiles and keeps a kernel for each shape, and batches come in thousands of them.
        "TF_ENABLE_ONEDNN_OPTS": 0,
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "TF_NUM_INTRAOP_THREADS": 1,
        "TF_NUM_INTEROP_THREADS": threads or available_cores(),
    }.items():
        os.environ.setdefault(name, str(value))
    if platform.libc_ver()[0] == "glibc":
        # By default the memory of each large tensor is returned to the system, and the next step
        # pays for page faults to get it back.
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
        ctypes.CDLL(None).mallopt(trim_threshold, 256 << 20)


def release_memory() -> None:
    """Gives freed memory back to the system. Each thread would otherwise keep its own peak."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def require_tensorflow(purpose: str) -> None:
    if not find_spec("tensorflow"):
        raise UserError(
            f"{purpose} needs TensorFlow, which the light install lacks. Install all of seq2rnn "
            "with `pip install .` in its clone."
        )


def import_tensorflow() -> None:
    """Imports TensorFlow and looks for devices, without the messages that both would print."""
    require_tensorflow("This")
    with explaining_broken_imports(), quietly():
        import keras
        import tensorflow as tf

        tf.config.list_physical_devices()
    if keras.backend.backend() != "tensorflow":
        raise UserError(
            f"Keras runs on {keras.backend.backend()}, but seq2rnn needs it on TensorFlow. "
            "Set KERAS_BACKEND=tensorflow."
        )


@contextmanager
def quietly() -> Iterator[None]:
    """If TF_CPP_MIN_LOG_LEVEL asks for silence, hides the native messages that ignore it."""
    if os.environ.get("TF_CPP_MIN_LOG_LEVEL") != "3":
        yield
        return
    stderr = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
