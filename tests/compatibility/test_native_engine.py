from pathlib import Path

import pytest

import seq2rnn
from seq2rnn.decoding.engines.native.library import usable_processors

MODELS = [
    path.parent
    for path in sorted(Path(__file__).parent.glob("release-*/**/model.json"))
    if '"task": "translate"' in path.read_text(encoding="utf-8")
]


@pytest.mark.skipif(not usable_processors(), reason="needs the native engine")
def test_every_released_translator_runs_on_it():
    assert len(MODELS) >= 4
    for folder in MODELS:
        rounded, exact = (seq2rnn.load(folder, engine=name) for name in ("native", "tensorflow"))
        direction = exact.directions[0]
        found, expected = (
            x.direction(*direction).search(["The dog runs."])[0][0] for x in (rounded, exact)
        )
        assert found.score == pytest.approx(expected.score, rel=0.1)
