"""The learning rate, when to validate and when to stop, all from the fraction of budget used."""

import math

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.training.objective import Validation
from seq2rnn.training.progress import Progress

MAX_WARMUP = 0.1
"""The warm-up ends at this fraction of the budget at the latest, even after few steps."""
VALIDATIONS, EARLY_VALIDATIONS = 10, 3
"""The second number is for a large corpus's first epoch, in which a model cannot overfit."""
MIN_STEPS_BETWEEN_VALIDATIONS = 100
AUGMENTATIONS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
"""The fractions of the budget at which the model back-translates. Before them, it is too weak."""
EARLY_DECAY = 0.2
"""The length of a decay that starts early, as a fraction of the steps before it."""


class Schedule:
    """The rate warms up, stays constant, then falls linearly to zero at the end of the budget."""

    def __init__(
        self, training: Hyperparameters, progress: Progress, is_large: bool = False
    ) -> None:
        self.training, self.progress, self.is_large = training, progress, is_large

    def begin(self) -> None:
        """Starts the whole schedule again, over whatever is left of the budget."""
        progress = self.progress
        progress.budget_set_at = progress.used
        progress.early_decay, progress.finished = None, False
        progress.validated_share = progress.validations_without_gain = 0
        progress.augmented_share = 0
        # A model scores worse at the full rate than after the decay, so patience must not compare
        # with the earlier best.
        progress.best_score = progress.best_loss = None

    @property
    def spent(self) -> float:
        """The fraction of the budget that has been used so far, from 0 to 1."""
        used, start = self.progress.used, self.progress.budget_set_at
        return max(
            1 if used[name] >= limit else (used[name] - start[name]) / (limit - start[name])
            for name, limit in self.training.budget.items()
        )

    @property
    def over(self) -> bool:
        step, early = self.progress.step, self.progress.early_decay
        return step > 0 and (self.spent >= 1 or (early is not None and step >= early[1]))

    @property
    def decay_just_ended(self) -> bool:
        has_decay = bool(self.training.decay_fraction or self.progress.early_decay)
        return has_decay and self.over and not self.progress.finished

    @property
    def learning_rate(self) -> float:
        training, progress, spent = self.training, self.progress, self.spent
        steps = progress.step - progress.budget_set_at["max_steps"] + 1
        factors = [1.0, max(steps / max(training.warmup_steps, 1), spent / MAX_WARMUP)]
        if training.decay_fraction:
            factors.append((1 - spent) / training.decay_fraction)
        if progress.early_decay:
            first, last = progress.early_decay
            factors.append((last - progress.step) / (last - first))
        return training.learning_rate * min(factors)

    @property
    def validation_due(self) -> bool:
        steps = self.progress.step - self.progress.validated_step
        if self.training.validate_every:
            return steps >= self.training.validate_every
        count = EARLY_VALIDATIONS if self.is_large and self.progress.epochs < 1 else VALIDATIONS
        marks = [math.floor(x * count) for x in (self.progress.validated_share, self.spent)]
        return marks[1] > marks[0] and steps >= MIN_STEPS_BETWEEN_VALIDATIONS

    @property
    def augmentation_due(self) -> bool:
        progress = self.progress
        steps = progress.step - progress.augmented_step
        is_soon = progress.augmented_step and steps < MIN_STEPS_BETWEEN_VALIDATIONS
        is_reached = any(progress.augmented_share < mark <= self.spent for mark in AUGMENTATIONS)
        return is_reached and not is_soon and progress.step > 0

    def record_augmentation(self) -> float:
        """Returns about how many epochs will pass before the next one."""
        progress = self.progress
        progress.augmented_step, progress.augmented_share = progress.step, self.spent
        epochs = progress.epochs - progress.budget_set_at["max_epochs"]
        return epochs / self.spent * (AUGMENTATIONS[1] - AUGMENTATIONS[0])

    def record(self, validation: Validation) -> bool:
        """Records a validation. Returns True if patience has run out and the decay starts early."""
        progress = self.progress
        progress.validated_step, progress.validated_share = progress.step, self.spent
        progress.validations_without_gain += 1
        if progress.best_score is None or validation.score > progress.best_score:
            progress.best_score, progress.validations_without_gain = validation.score, 0
        if progress.best_loss is None or validation.loss < progress.best_loss:
            progress.best_loss, progress.validations_without_gain = validation.loss, 0
        if progress.validations_without_gain < self.training.patience or progress.early_decay:
            return False
        steps = progress.step - progress.budget_set_at["max_steps"]
        progress.early_decay = [progress.step, progress.step + math.ceil(EARLY_DECAY * steps)]
        return True
