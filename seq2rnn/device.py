"""Where graphs run, and how several run at once."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import tensorflow as tf

from seq2rnn.errors import UserError
from seq2rnn.runtime import MAX_THREADS, available_cores

T = TypeVar("T")


class Device:
    """A GPU, or the CPU with a worker for each thread.

    Args:
        name: `cpu`, `gpu` or `gpu:N`. By default, the first GPU if there is one.
        threads: how many graphs the CPU runs at once. By default, one for each available core.
    """

    def __init__(self, name: str | None = None, threads: int | None = None) -> None:
        gpus = [f"gpu:{n}" for n in range(len(tf.config.get_visible_devices("GPU")))]
        wanted = (name or "auto").lower()
        self.name = {"auto": [*gpus, "cpu"][0], "gpu": "gpu:0"}.get(wanted, wanted)
        if self.name not in ("cpu", *gpus):
            raise UserError(
                f"There is no device {name!r}: TensorFlow sees {', '.join(['cpu', *gpus])}. "
                "Pick one of these with --device. An NVIDIA GPU needs seq2rnn's `gpu` extra."
            )
        if threads is not None and not 1 <= threads <= MAX_THREADS:
            raise UserError(f"`threads` is {threads}, but must be from 1 to {MAX_THREADS}.")
        self.cores = (threads or available_cores()) if self.name == "cpu" else None
        self.workers = self.cores or 1
        self._pool = ThreadPoolExecutor(self.workers)

    def __str__(self) -> str:
        if self.name != "cpu":
            return f"GPU {self.name.removeprefix('gpu:')}"
        return f"the CPU, with {self.workers} thread{'s' * (self.workers > 1)}"

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Places this thread's variables and operations.

        On the CPU a graph runs from start to end on one thread, with no scheduler. Scheduling
        would cost more than most of a time step's operations do. Such a graph must hold no
        `tf.cond`: its branch waits for a free thread, and with every worker busy there is none.
        """
        on_cpu = self.name == "cpu"
        executor = "SINGLE_THREADED_EXECUTOR" if on_cpu else None
        try:
            with (
                tf.device("cpu:0" if on_cpu else self.name),
                tf.experimental.function_executor_type(executor),
            ):
                yield
        except tf.errors.ResourceExhaustedError as error:
            raise UserError(
                f"Memory ran out on {self}. Lower `training.batch_tokens`, `data.max_characters`, "
                "the model's sizes or the beam."
            ) from error

    def compile(self, function: Callable[..., T], signature: Sequence[Any]) -> Callable[..., T]:
        """A graph of the function, traced once, at its first call. Any thread may call it."""
        graph = tf.function(function, input_signature=signature, autograph=False)
        tracing = threading.Lock()
        traced: list[Callable[..., T]] = []

        def call(*arguments: Any) -> T:
            with self.scope():
                with tracing:
                    if not traced:
                        traced.append(graph.get_concrete_function())
                return traced[0](*tf.nest.map_structure(_tensor, list(arguments), list(signature)))

        return call

    def map(self, function: Callable[[Any], T], items: Sequence[Any]) -> Iterator[T]:
        """Applies the function on all workers at once, and yields the results in order."""
        return (self._pool.map if min(len(items), self.workers) > 1 else map)(function, items)


def _tensor(value: Any, spec: tf.TensorSpec) -> tf.Tensor:
    return tf.convert_to_tensor(value, spec.dtype)
