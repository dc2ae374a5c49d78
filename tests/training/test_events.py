import pytest
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

from seq2rnn.storage.run_folder import Run
from seq2rnn.training import events


def test_tensorboard_reads_what_the_log_holds(toy_run):
    reader = EventAccumulator(str(Run(toy_run).tensorboard))
    reader.Reload()
    assert reader.SummaryMetadata("loss").plugin_data.plugin_name == "scalars"
    found = {x.step: make_ndarray(x.tensor_proto).item() for x in reader.Tensors("dev_bleu")}
    logged = {x["step"]: x["dev_bleu"] for x in Run(toy_run).records() if "dev_bleu" in x}
    assert found == pytest.approx(logged)


def test_without_tensorboard_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(events, "find_spec", lambda name: None)
    events.event_writer(tmp_path / "events")({"step": 1, "loss": 2.0})
    assert not any(tmp_path.iterdir())


def test_a_path_that_tensorflow_refuses_costs_only_this_log(tmp_path, printed):
    write = events.event_writer(tmp_path / "\udcff")
    write({"step": 1, "loss": 2.0})
    write({"step": 2, "loss": 1.0})
    assert printed.readouterr().err.count("so it is left out") == 1
