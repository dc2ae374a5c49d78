"""Where graphs run, and how several run at once."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any, TypeVar

import tensorflow as tf

from seq2rnn.errors import UserError
from seq2rnn.hardware.threads import ThreadPool, thread_count

T = TypeVar("T")
_BRANCHES = {"If", "StatelessIf", "Case", "StatelessCase"}


class Device(ThreadPool):
    """A GPU, or the CPU with a pool of threads. Only training can use several devices.

    Args:
        name: `cpu`, `gpu` for all GPUs, or a list such as `gpu:0,gpu:2`. By default, any GPUs.
        threads: how many graphs the CPU runs at once. By default, one for each available core.
    """

    def __init__(self, name: str | None = None, threads: int | None = None) -> None:
        self.names = _find((name or "auto").lower())
        self.name, cores = self.names[0], thread_count(threads)
        self.cores = cores if self.name == "cpu" else None
        super().__init__(self.cores or 1)

    def __str__(self) -> str:
        if self.name != "cpu":
            return ", ".join(name.upper().replace(":", " ") for name in self.names)
        return f"the CPU, with {self.threads} {'thread' if self.threads == 1 else 'threads'}"

    @cached_property
    def strategy(self) -> tf.distribute.Strategy | None:
        """The strategy that keeps a copy of each weight on each device. With one device, None."""
        return tf.distribute.MirroredStrategy(self.names) if len(self.names) > 1 else None

    @contextmanager
    def scope(self, single_threaded: bool = True) -> Iterator[None]:
        """Places the variables and operations that this thread makes on the device.

        On the CPU a graph runs from start to end on one thread, with no scheduler. Scheduling
        would cost more than most of a time step's operations do. That does not suit a graph
        with `tf.cond`: its branch waits for a free thread, and if all are busy it waits forever.
        `compile` therefore gives such a graph the usual executor.
        """
        on_cpu = self.name == "cpu"
        executor = "SINGLE_THREADED_EXECUTOR" if on_cpu and single_threaded else None
        try:
            with (
                tf.device("cpu:0" if on_cpu else self.name),
                tf.experimental.function_executor_type(executor),
            ):
                yield
        except tf.errors.ResourceExhaustedError as error:
            raise UserError(
                f"Memory ran out on {self}. Lower `training.batch_tokens`, or raise "
                "`training.accumulation`. Failing that, lower `data.max_characters`, the model's "
                "sizes or the beam."
            ) from error

    def compile(
        self, function: Callable[..., T], signature: Sequence[Any], xla: bool = False
    ) -> Callable[..., T]:
        """A graph of the function, traced once, at its first call. Any thread may call it.

        A call skips `tf.function`'s checks of its arguments, which take as long as a decoder's
        step does. So they must fit the signature, and no gradient passes through the call.
        """
        graph = tf.function(
            function, input_signature=signature, autograph=False, jit_compile=xla or None
        )
        tracing, dtypes = threading.Lock(), [spec.dtype for spec in tf.nest.flatten(signature)]

        @cache
        def trace() -> tuple[Any, list[tf.Tensor], bool]:
            with self.scope():
                traced = graph.get_concrete_function()
                return traced.inference_fn, traced.captured_inputs, _has_branches(traced.graph)

        def call(*arguments: Any) -> T:
            with tracing:
                run, weights, has_branches = trace()
            with self.scope(single_threaded=not has_branches):
                tensors = map(tf.constant, tf.nest.flatten(arguments), dtypes)
                return run.call_preflattened([*tensors, *weights])

        return call


def _has_branches(graph: tf.Graph) -> bool:
    """Our own graphs have none, but a custom cell may use `tf.cond`."""
    definition = graph.as_graph_def()
    bodies = [definition.node, *(function.node_def for function in definition.library.function)]
    return any(node.op in _BRANCHES for body in bodies for node in body)


def _find(wanted: str) -> list[str]:
    gpus = [f"gpu:{n}" for n in range(len(tf.config.get_visible_devices("GPU")))]
    if wanted == "cpu" or (wanted == "auto" and not gpus):
        return ["cpu"]
    names = gpus if wanted in ("auto", "gpu") else wanted.split(",")
    if len(names) > 1 and names == [f"cpu:{n}" for n in range(len(names))]:
        _split_cpu(len(names))
    elif not names or len(set(names).intersection(gpus)) < len(names):
        raise UserError(
            f"There is no device {wanted!r}: TensorFlow sees {', '.join(['cpu', *gpus])}. "
            "Pick one of these with --device. An NVIDIA GPU needs seq2rnn's `gpu` extra."
        )
    return names


def _split_cpu(count: int) -> None:
    """Splits the CPU into several logical devices, to try out what several GPUs would do."""
    parts = [tf.config.LogicalDeviceConfiguration()] * count
    try:
        tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], parts)
    except RuntimeError as error:
        raise UserError("The CPU can be split only before TensorFlow has run anything.") from error
