"""Where a run stands. With the weights and the optimizer's state, it is all that resuming needs."""

from dataclasses import dataclass, field


@dataclass
class Progress:
    step: int = 0
    epoch: int = 0
    """The number of the plan of batches. A corpus of several sections has one for each."""
    position: int = 0
    """How many of that plan's batches are done."""
    epochs: float = 0
    seconds: float = 0
    train_seconds: float = 0
    target_tokens: int = 0
    skipped_in_a_row: int = 0

    budget_set_at: dict[str, float] = field(default_factory=dict)
    """`used` at the moment when the present budget began."""
    early_decay: list[int] | None = None
    """The first and last step of the decay, if it started early because patience ran out."""
    finished: bool = False

    augmented_step: int = 0
    augmented_share: float = 0

    validated_step: int = 0
    validated_share: float = 0
    best_score: float | None = None
    best_loss: float | None = None
    validations_without_gain: int = 0

    @property
    def used(self) -> dict[str, float]:
        """What has been used of each kind of budget."""
        return {"max_steps": self.step, "max_minutes": self.seconds / 60, "max_epochs": self.epochs}
