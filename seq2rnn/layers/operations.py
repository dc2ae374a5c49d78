"""Operations whose gradients are written out, because the automatic ones are slow on a CPU.

In a loop whose shapes are not fixed, every automatic `+` and `*` saves its shapes, and checks them
for broadcasting in the backward pass. That costs more than the arithmetic.

Each docstring gives the plain formula, and the tests compare values and gradients with it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps

import tensorflow as tf

EPSILON = 1e-6

Gradient = Callable[[tf.Tensor], tuple[tf.Tensor, ...]]

_forward_only = ContextVar("forward_only", default=False)
_precision = ContextVar("precision", default=("float32", False))


def with_gradient(function: Callable[..., tuple[tf.Tensor, Gradient]]) -> Callable[..., tf.Tensor]:
    """`tf.custom_gradient` for a function whose arguments may be Keras variables."""
    differentiable = tf.custom_gradient(function)

    @wraps(function)
    def apply(*arguments: tf.Tensor) -> tf.Tensor:
        tensors = map(tf.convert_to_tensor, arguments)
        return function(*tensors)[0] if _forward_only.get() else differentiable(*tensors)

    return apply


@contextmanager
def forward_only() -> Iterator[None]:
    """Leaves the custom gradients out of a graph. In a search they are a sixth of its nodes."""
    token = _forward_only.set(True)
    try:
        yield
    finally:
        _forward_only.reset(token)


@contextmanager
def products_in(dtype: str, on_cpu: bool) -> Iterator[None]:
    """Mixed precision: only the large matrix products round their factors and results to this type.

    bfloat16 has the range of float32, so a loss needs no scaling. On many CPUs TensorFlow truncates
    a bfloat16 product, which shrinks it by 0.3%. So a CPU does the multiplying in float32.
    """
    token = _precision.set((dtype, on_cpu))
    try:
        yield
    finally:
        _precision.reset(token)


def _matmul(a: tf.Tensor, b: tf.Tensor, **transposes: bool) -> tf.Tensor:
    dtype, on_cpu = _precision.get()
    if dtype == "float32":
        return tf.matmul(a, b, **transposes)
    factors = [tf.cast(tf.cast(x, dtype), x.dtype if on_cpu else dtype) for x in (a, b)]
    return tf.cast(tf.cast(tf.matmul(*factors, **transposes), dtype), a.dtype)


def tanh_gradient(y: tf.Tensor, dy: tf.Tensor) -> tf.Tensor:
    """dy ⊙ (1 − y²), where y is what tanh gave."""
    return tf.raw_ops.TanhGrad(y=y, dy=dy)


def sigmoid_gradient(y: tf.Tensor, dy: tf.Tensor) -> tf.Tensor:
    """dy ⊙ y ⊙ (1 − y), where y is what the sigmoid gave."""
    return tf.raw_ops.SigmoidGrad(y=y, dy=dy)


@with_gradient
def product(x: tf.Tensor, kernel: tf.Tensor) -> tuple[tf.Tensor, Gradient]:
    """x·kernel, for x of shape [rows, inputs].

    The automatic gradient multiplies by the kernel's transpose, which is copied again at each time
    step and takes longer than the product itself. This gradient transposes the smaller matrix.
    """

    def gradient(dy: tf.Tensor) -> tuple[tf.Tensor, ...]:
        dx = tf.transpose(_matmul(kernel, dy, transpose_b=True))
        return dx, _matmul(x, dy, transpose_a=True)

    return _matmul(x, kernel), gradient


@with_gradient
def rms_normalise(x: tf.Tensor, gain: tf.Tensor) -> tuple[tf.Tensor, Gradient]:
    """gain ⊙ x / √(mean(x²) + ε), for each row of x (Zhang and Sennrich 2019, equation 4)."""
    scale = tf.math.rsqrt(tf.reduce_mean(tf.square(x), 1, keepdims=True) + EPSILON)
    unit = x * scale

    def gradient(dy: tf.Tensor) -> tuple[tf.Tensor, ...]:
        along = dy * unit
        radial = tf.matmul(along, gain[:, None] / x.shape[1])  # mean(dy ⊙ gain ⊙ unit)
        return (dy * gain - unit * radial) * scale, tf.reduce_sum(along, 0)

    return unit * gain, gradient


@with_gradient
def log_partition(x: tf.Tensor, table: tf.Tensor, bias: tf.Tensor) -> tuple[tf.Tensor, Gradient]:
    """log Σ exp(x·tableᵀ + bias), summed over the vocabulary for each row of x.

    The [rows, vocab] matrix is the largest in training, so it is never divided by its row sums. The
    gradient scales the smaller matrices in its products instead.
    """
    logits = tf.nn.bias_add(_matmul(x, table, transpose_b=True), bias)
    row_max = tf.reduce_max(logits, 1, keepdims=True)
    exponentials = tf.exp(logits - row_max)  # [rows, vocab]
    total = tf.reduce_sum(exponentials, 1, keepdims=True)

    def gradient(dy: tf.Tensor) -> tuple[tf.Tensor, ...]:
        scale = dy[:, None] / total  # [rows, 1]
        return (
            _matmul(exponentials, table) * scale,
            tf.transpose(_matmul(x * scale, exponentials, transpose_a=True)),
            tf.matmul(scale, exponentials, transpose_a=True)[0],
        )

    return (row_max + tf.math.log(total))[:, 0], gradient
