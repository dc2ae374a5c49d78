import json

import pytest

from seq2rnn.storage.run_folder import Run


@pytest.mark.parametrize(("steps", "pairs"), [(30, 100), (400, 400), (9000, 1000)])
def test_a_short_run_translates_less_of_dev(tmp_path, steps, pairs):
    run = Run(tmp_path)
    record = dict.fromkeys(["epochs", "loss", "seconds", "train_seconds", "target_tokens"], 1)
    run.metrics.write_text(json.dumps(record | {"step": steps}) + "\n")
    assert run.dev_sample_size() == pairs
