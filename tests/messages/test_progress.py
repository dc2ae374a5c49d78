from types import SimpleNamespace

from seq2rnn.messages import progress


def test_resumed_work_is_timed_from_where_it_resumed(monkeypatch, printed):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(progress, "time", clock)
    now = 0
    with progress.shown("Training") as show:
        show(0.5, "step 50")
        now = 60
        show(0.6, "step 60")
    assert printed.readouterr().err == "Training: 60%, step 60, 0:04:00 left\n"
