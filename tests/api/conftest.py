import pytest


@pytest.fixture
def only_training(monkeypatch):
    """Makes `fit` leave out the test scores and the report, which take as long as a short run."""
    monkeypatch.setattr("seq2rnn.api.fitting.conclude", lambda *_: None)
