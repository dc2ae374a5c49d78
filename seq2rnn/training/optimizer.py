"""The optimizers. Each one updates a single weight from its gradient."""

import keras
import tensorflow as tf

from seq2rnn.config.resolved import Hyperparameters

BETA_1, BETA_2, EPSILON = 0.9, 0.99, 1e-8
BASIS_UPDATE_INTERVAL = 40
COVARIANCE_DECAY = 0.7
"""The fraction of the covariance that is kept from one update of the basis to the next."""


class Adam:
    """Adam (Kingma and Ba 2015), with decoupled decay on matrices."""

    def __init__(self, weight: keras.Variable, decay: float) -> None:
        self.weight = weight
        self.decay = decay if weight.ndim == 2 else 0
        self.mean = tf.Variable(tf.zeros(weight.shape))
        self.variance = tf.Variable(tf.zeros(weight.shape))

    @property
    def state(self) -> dict[str, tf.Variable]:
        return {name: x for name, x in vars(self).items() if isinstance(x, tf.Variable)}

    def step(self, gradient: tf.Tensor, rate: tf.Tensor, count: tf.Tensor) -> None:
        """Takes step number `count`, counted from 1."""
        direction, mean, variance = self.advance(gradient, self.mean, self.variance, count)
        self.mean.assign(mean)
        self.variance.assign(variance)
        self.weight.assign(self.weight - rate * (direction + self.decay * self.weight))

    def advance(
        self, gradient: tf.Tensor, mean: tf.Tensor, variance: tf.Tensor, count: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """The step's direction, and the next mean and variance."""
        mean = BETA_1 * mean + (1 - BETA_1) * gradient
        variance = BETA_2 * variance + (1 - BETA_2) * gradient**2
        deviation = tf.sqrt(variance / (1 - BETA_2**count))
        return mean / (1 - BETA_1**count) / (deviation + EPSILON), mean, variance


class Soap(Adam):
    """Adam along the principal axes of a matrix's gradient (Vyas et al. 2024, section 7.1).

    A gradient's entries are strongly correlated. Adam scales each entry separately, so it cannot
    use that. Only a matrix's shorter side is rotated. Unlike in the paper, the axes are found from
    the mean gradient, so that nothing has to be accumulated between updates of the basis.
    """

    def __init__(self, weight: keras.Variable, decay: float) -> None:
        super().__init__(weight, decay)
        size = min(weight.shape)
        self.axis = list(weight.shape).index(size)
        self.covariance = tf.Variable(tf.zeros([size, size]))
        self.basis = tf.Variable(tf.eye(size))

    def advance(
        self, gradient: tf.Tensor, mean: tf.Tensor, variance: tf.Tensor, count: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        rotated = self._map(tf.transpose(self.basis), gradient)
        direction, mean, variance = super().advance(rotated, mean, variance, count)
        return self._map(self.basis, direction), mean, variance

    def update_basis(self) -> None:
        """Computes the axes again, and rotates both moments into the new basis."""
        mean = self._map(self.basis, self.mean)
        unit = tf.math.l2_normalize(mean, epsilon=1e-30)
        latest = tf.matmul(unit, unit, transpose_a=self.axis == 1, transpose_b=self.axis == 0)
        covariance = self.covariance.assign(COVARIANCE_DECAY * self.covariance + latest)
        _, basis = tf.linalg.eigh(covariance + 1e-6 * tf.eye(covariance.shape[0]))
        change = tf.matmul(basis, self.basis, transpose_a=True)
        self.mean.assign(self._map(change, self.mean))
        self.variance.assign(self._map(change**2, self.variance))
        self.basis.assign(basis)

    def _map(self, matrix: tf.Tensor, x: tf.Tensor) -> tf.Tensor:
        """Multiplies every vector of x that lies along the axis by the matrix."""
        return tf.matmul(x, matrix, transpose_b=True) if self.axis else tf.matmul(matrix, x)


class RowOptimizer:
    """Updates only some rows of a weight in each step, and leaves the others waiting.

    A row that has waited for n steps takes n + 1 steps at once: one with its gradient, and n with a
    gradient of zero. So its momentum is used up, and it decays, as fast as any other row.
    """

    def __init__(self, optimizer: Adam) -> None:
        self.optimizer = optimizer
        rows, *others = optimizer.weight.shape
        self.waited = tf.Variable(tf.zeros([rows] + [1] * len(others)))

    def step(self, rows: tf.Tensor, gradient: tf.Tensor, rate: tf.Tensor, count: tf.Tensor) -> None:
        """`gradient` has a row for each of `rows`, which must all differ."""
        optimizer = self.optimizer
        variables = optimizer.weight.value, optimizer.mean, optimizer.variance, self.waited
        weight, mean, variance, waited = (tf.gather(x, rows) for x in variables)
        direction, mean, variance = optimizer.advance(gradient, mean, variance, count)
        fading = BETA_1 / BETA_2**0.5  # Without a gradient, each direction is this times the last.
        direction *= (1 - fading ** (waited + 1)) / (1 - fading)
        weight = weight * (1 - rate * optimizer.decay) ** (waited + 1) - rate * direction

        self.waited.assign(self.waited + 1)
        updated = weight, mean * BETA_1**waited, variance * BETA_2**waited, tf.zeros_like(waited)
        for variable, values in zip(variables, updated, strict=True):
            variable.scatter_update(tf.IndexedSlices(values, rows))


def optimizer_for(weight: keras.Variable, training: Hyperparameters) -> Adam:
    rotates = training.optimizer == "soap" and weight.ndim == 2 and min(weight.shape) > 1
    return (Soap if rotates else Adam)(weight, training.weight_decay)


def basis_update_due(count: int) -> bool:
    """The axes move fastest at the start, so there they are found after steps 1, 2, 4, 8..."""
    return count % BASIS_UPDATE_INTERVAL == 0 or (
        count < BASIS_UPDATE_INTERVAL and count.bit_count() == 1
    )
