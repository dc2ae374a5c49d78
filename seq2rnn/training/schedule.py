"""The learning rate, the time to validate and the time to stop, all as shares of the budget."""

import math

from seq2rnn.config.schema import TrainingConfig
from seq2rnn.training.objective import Validation
from seq2rnn.training.progress import Progress

LONGEST_WARMUP = 0.1
"""The share of the budget by which the warm-up is over, however few steps that was."""
VALIDATIONS = 10
FEWEST_STEPS_BETWEEN_VALIDATIONS = 100
EARLY_DECAY = 0.2
"""The length of a decay that starts early, as a share of the steps before it."""


class Schedule:
    """Warms up, holds, then falls in a straight line to zero as the first limit is reached."""

    def __init__(self, config: TrainingConfig, progress: Progress) -> None:
        self.config = config
        self.progress = progress

    def begin(self) -> None:
        """Starts the whole schedule afresh, over whatever is left of the budget."""
        progress = self.progress
        progress.budget_set_at = progress.used
        progress.early_decay, progress.finished = None, False
        progress.validated_share = progress.validations_without_gain = 0
        # At the full rate a model is worse than it was annealed, which must not try patience.
        progress.best_score = progress.best_loss = None

    @property
    def spent(self) -> float:
        """The share of the budget that is gone, from 0 to 1."""
        used, start = self.progress.used, self.progress.budget_set_at
        return max(
            1 if used[name] >= limit else (used[name] - start[name]) / (limit - start[name])
            for name, limit in self.config.budget.items()
        )

    @property
    def over(self) -> bool:
        step, early = self.progress.step, self.progress.early_decay
        return step > 0 and (self.spent >= 1 or (early is not None and step >= early[1]))

    @property
    def learning_rate(self) -> float:
        config, progress, spent = self.config, self.progress, self.spent
        steps = progress.step - progress.budget_set_at["max_steps"] + 1
        factors = [1.0, max(steps / max(config.warmup_steps, 1), spent / LONGEST_WARMUP)]
        if config.decay_fraction:
            factors.append((1 - spent) / config.decay_fraction)
        if progress.early_decay:
            first, last = progress.early_decay
            factors.append((last - progress.step) / (last - first))
        return config.learning_rate * min(factors)

    @property
    def validation_due(self) -> bool:
        steps = self.progress.step - self.progress.validated_step
        if self.config.validate_every:
            return steps >= self.config.validate_every
        marks = [math.floor(x * VALIDATIONS) for x in (self.progress.validated_share, self.spent)]
        return marks[1] > marks[0] and steps >= FEWEST_STEPS_BETWEEN_VALIDATIONS

    def note(self, validation: Validation) -> bool:
        """Counts a validation against patience. True if that starts the decay early."""
        progress = self.progress
        progress.validated_step, progress.validated_share = progress.step, self.spent
        progress.validations_without_gain += 1
        if progress.best_score is None or validation.score > progress.best_score:
            progress.best_score, progress.validations_without_gain = validation.score, 0
        if progress.best_loss is None or validation.loss < progress.best_loss:
            progress.best_loss, progress.validations_without_gain = validation.loss, 0
        if progress.validations_without_gain < self.config.patience or progress.early_decay:
            return False
        steps = progress.step - progress.budget_set_at["max_steps"]
        progress.early_decay = [progress.step, progress.step + math.ceil(EARLY_DECAY * steps)]
        return True
