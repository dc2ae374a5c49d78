"""Two devices, and two real processes on this machine, held to what one process does alone."""

import json
import os
import socket
import time

import numpy as np
import pytest

import seq2rnn
from seq2rnn import UserError
from seq2rnn.hardware.cluster import Cluster
from seq2rnn.storage.run_folder import Run

# SOAP's first axes are arbitrary where a gradient has low rank, so rounding would show.
STEADY = ["training.optimizer=adam", "training.clip_norm=0.1"]
SAMPLED = ["training.vocabulary_sample=100", "model.shortlist=false"]
NO_DROPOUT = [f"model.{name}=0" for name in ("dropout", "embedding_dropout", "word_dropout")]


@pytest.fixture
def alone(tiny_config, tmp_path, only_training):
    return lambda *settings: Run(seq2rnn.fit(tiny_config, [*settings, f"output={tmp_path}/alone"]))


@pytest.fixture
def workers(spawn, tiny_config, tmp_path):
    """Starts both. The second has an `output` of its own, as it would on another machine."""

    def start(*settings):
        with (
            socket.create_server(("127.0.0.1", 0)) as a,
            socket.create_server(("127.0.0.1", 0)) as b,
        ):
            cluster = {"worker": [f"127.0.0.1:{x.getsockname()[1]}" for x in (a, b)]}
        for index, output in enumerate(("run", "unused")):
            config = {"cluster": cluster, "task": {"type": "worker", "index": index}}
            environment = os.environ | {"TF_CONFIG": json.dumps(config), "no_proxy": "127.0.0.1"}
            yield spawn(
                "fit", tiny_config, *settings, f"output={tmp_path / output}", env=environment
            )

    return lambda *settings: list(start(*settings))


def assert_same_state(run, other):
    ours, theirs = run.last_checkpoint(), other.last_checkpoint()
    assert ours.progress["target_tokens"] == theirs.progress["target_tokens"]
    for name, value in theirs.arrays.items():
        np.testing.assert_allclose(ours.arrays[name], value, atol=2e-5, err_msg=name)


@pytest.mark.slow
def test_two_devices_take_the_steps_of_the_joined_batch(alone, spawn, tiny_config, tmp_path):
    settings = [*STEADY, *SAMPLED, *NO_DROPOUT]
    process = spawn("fit", tiny_config, *settings, "--device", "cpu:0,cpu:1")
    joined = alone(*settings, "training.replicas=1")
    log = process.communicate(timeout=200)[1]
    assert process.returncode == 0, log
    assert "on CPU 0, CPU 1" in log
    mirrored = Run(tmp_path / "run")
    assert_same_state(mirrored, joined)
    first, wanted = mirrored.records()[0], joined.records()[0]
    assert first["gradient_norm"] == pytest.approx(wanted["gradient_norm"], rel=1e-4)
    assert first["clipped"] == 1


@pytest.mark.slow
@pytest.mark.compiles
def test_a_killed_worker_stops_the_other_and_both_resume_exactly(alone, workers, tmp_path):
    """On a language model, whose workers each carry states that the chief must store."""
    settings = [*STEADY, "task=language_model", "training.bptt_window=9", "training.max_steps=40"]
    settings += ["model.attention_size=null", "training.checkpoint_seconds=0", *SAMPLED]
    chief, other = workers(*settings, "training.replicas=1")
    run = Run(tmp_path / "run")
    while not (run.checkpoints / "step-000000003.npz").exists() and len(run.records()) < 4:
        assert chief.poll() is None, chief.stderr.read()
        time.sleep(0.02)
    other.kill()
    assert "Contact with another worker is lost" in chief.communicate(timeout=100)[1]
    assert chief.returncode == 2

    again = workers(*settings, "training.replicas=1")
    unbroken = alone(*settings, "training.replicas=2")
    for process in again:
        assert "Resuming from step" in process.communicate(timeout=200)[1]
        assert process.returncode == 0
    assert_same_state(run, unbroken)
    assert run.report.exists()
    assert not (tmp_path / "unused").exists()


@pytest.mark.slow
def test_workers_agree_on_when_the_time_is_up(workers):
    processes = workers("training={max_minutes: 0.4, validate_every: 50}", "data.dev=toy:dev")
    logs = [process.communicate(timeout=200)[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], logs
    first, second = (
        [x.split(", ")[:2] for x in log.splitlines() if "dev loss" in x] for log in logs
    )
    assert first == second != []


@pytest.mark.parametrize(
    "config",
    [
        "worker",
        '{"cluster": {"worker": ["a:1", "b:1"]}}',
        '{"cluster": {"worker": ["a:1", "a:1"]}, "task": {"type": "worker", "index": 0}}',
        '{"cluster": {"worker": ["a:1", "b:1"]}, "task": {"type": "worker", "index": 2}}',
        '{"cluster": {"worker": ["a:1"], "ps": ["b:1"]}, "task": {"type": "worker", "index": 0}}',
    ],
)
def test_a_faulty_cluster_is_refused_before_any_contact(monkeypatch, config):
    monkeypatch.setenv("TF_CONFIG", config)
    with pytest.raises(UserError, match="TF_CONFIG is"):
        Cluster.from_environment()


def test_a_chief_comes_before_the_workers(monkeypatch):
    jobs = {"worker": ["a:1"], "chief": ["b:1"]}
    monkeypatch.setenv(
        "TF_CONFIG", json.dumps({"cluster": jobs, "task": {"type": "worker", "index": 0}})
    )
    cluster = Cluster.from_environment()
    assert (cluster.rank, cluster.size, cluster.chief) == (1, 2, False)


@pytest.mark.parametrize(
    ("cluster", "rank_and_size"),
    [
        (None, (0, 1)),
        ({"worker": {"0": "a:1", "1": "b:1"}}, (1, 2)),
        ({"worker": ["a:1", "b:1"], "evaluator": ["c:1"]}, (1, 2)),
    ],
)
def test_what_launchers_write_is_understood(monkeypatch, cluster, rank_and_size):
    task = {"cluster": cluster, "task": {"type": "worker", "index": "1"}} if cluster else {}
    monkeypatch.setenv("TF_CONFIG", json.dumps({"environment": "cloud"} | task))
    found = Cluster.from_environment()
    assert (found.rank, found.size) == rank_and_size
