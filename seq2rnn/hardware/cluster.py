"""The processes that train one model together, as `TF_CONFIG` lists them. Usually there is one."""

import json
import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.hardware import signals
from seq2rnn.hardware.process import import_tensorflow, quietly
from seq2rnn.messages import log

_JOBS = ("chief", "worker")
_EXAMPLE = {
    "cluster": {"worker": ["first-host:2222", "second-host:2222"]},
    "task": {"type": "worker", "index": 0},
}


class Cluster:
    """Every worker must make the same calls in the same order. The first is the chief."""

    def __init__(self, rank: int = 0, size: int = 1) -> None:
        self.rank, self.size, self.chief = rank, size, rank == 0
        self._strategy: Any = None

    @classmethod
    def from_environment(cls) -> Self:
        text = os.environ.get("TF_CONFIG", "").strip()
        try:
            config = json.loads(text or "{}") or {}
            if "cluster" not in config and "task" not in config:
                return cls()
            task, members = config["task"], dict[tuple[int, int], str]()
            for job, given in config["cluster"].items():
                numbered = given.items() if isinstance(given, dict) else enumerate(given)
                if job != "evaluator":  # It takes no part in training.
                    members |= {(_JOBS.index(job), int(n)): address for n, address in numbered}
            addresses = set(members.values())
            if len(addresses) != len(members) or not all(":" in x for x in addresses):
                raise ValueError
            rank = sorted(members).index((_JOBS.index(task["type"]), int(task["index"])))
            return cls(rank, len(members))
        except (AttributeError, KeyError, TypeError, ValueError):
            raise UserError(
                f"TF_CONFIG is {text}, but must give each `chief` or `worker` an address of its "
                f"own, and say which this is: {json.dumps(_EXAMPLE)}. Unset it to train alone."
            ) from None

    def join(self) -> None:
        """Waits for the other workers. Call it before TensorFlow does anything else."""
        if self.size == 1:
            return
        import_tensorflow()
        import tensorflow as tf

        if len(tf.config.get_visible_devices("GPU")) > 1:
            raise UserError(
                "A worker can use one GPU, but sees several. Start a worker for each, and show it "
                "only its own with CUDA_VISIBLE_DEVICES."
            )
        if any(map(os.environ.get, ("grpc_proxy", "https_proxy", "http_proxy"))):
            log.info("A proxy is set. If the workers do not meet, list their hosts in no_proxy.")
        log.info(f"This is worker {self.rank + 1} of {self.size}. Waiting for the others.")
        try:
            with quietly(), signals.unhandled():
                self._strategy = tf.distribute.MultiWorkerMirroredStrategy()
        except (tf.errors.OpError, RuntimeError, ValueError) as error:
            raise UserError(
                f"Could not join the cluster ({error}). Check that this worker's port in TF_CONFIG "
                "is free, and start every worker again. In Python, call `fit` before any other "
                "use of TensorFlow."
            ) from error

    def sum(self, value: Any) -> Any:
        """The sum of every worker's tensor or array."""
        if self.size == 1:
            return value
        import tensorflow as tf

        try:
            with tf.device(self._strategy.extended.worker_devices[0]):
                return self._strategy.reduce("SUM", tf.identity(value), axis=None)
        except tf.errors.OpError as error:
            raise UserError(
                f"Contact with another worker is lost ({type(error).__name__}), so this one stops "
                "too. Starting every worker again resumes from the last checkpoint."
            ) from error

    def broadcast(self, make: Callable[[], bytes]) -> bytes:
        """Calls `make` on the chief only, and gives its result to every worker."""
        data = make() if self.chief else b""
        if self.size == 1:
            return data
        size = int(self.sum(np.int64(len(data))))
        # The bytes travel as int64, since GPUs cannot sum int32.
        words = np.frombuffer(data.ljust(8 * (size // 8 + 1), b"\0"), np.int64)
        return np.asarray(self.sum(words)).tobytes()[:size]


ALONE = Cluster()
