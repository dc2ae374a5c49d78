import numpy as np
import pytest


@pytest.mark.parametrize("task", ["translate", "classify"])
def test_a_configs_window_changes_the_gradient_and_not_the_loss(trainer, task):
    made = [trainer(task, f"training.bptt_window={window}") for window in ("null", 2)]
    full, cut = (
        x.updater.gradients.compute(x.objective.batches.plan(0)[0], step=0, spent=0) for x in made
    )
    assert cut.loss == pytest.approx(full.loss, rel=1e-5)
    assert np.linalg.norm(cut.parts[0] - full.parts[0]) > 0.01 * np.linalg.norm(full.parts)
