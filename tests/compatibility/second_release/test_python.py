"""The names that docs/python.md and docs/cells.md gained in the second release.

Pairs in memory, callbacks and the Keras model are in test_run.py, and `export` in test_export.py.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import seq2rnn
from seq2rnn.layers import Cell, Recurrence

ENGLISH, GERMAN = "The dog sees a ball.", "Der Hund sieht einen Ball."
FORMS = {
    "dict": lambda pair: dict([pair]),
    "list": lambda pair: [pair],
    "frame": lambda pair: pd.DataFrame([pair], columns=["en", "de"]),
}


@pytest.fixture(scope="module")
def both(shared_copy):
    return seq2rnn.load(shared_copy / "export", engine="auto", int8=False)


@pytest.fixture(scope="module")
def to_german(both):
    return both.direction(source_language="en", target_language="de")


def test_the_version_and_the_category_of_warnings():
    assert isinstance(seq2rnn.__version__, str)
    assert issubclass(seq2rnn.Seq2RnnWarning, Warning)


def test_directions(both):
    assert list(map(tuple, both.directions)) == [("en", "de"), ("de", "en")]
    assert (both.source_language, both.target_language) == ("en", "de")
    assert both.direction("de", "en").translate([GERMAN]) == [ENGLISH]
    assert both.translate([GERMAN], source_language="de") == [ENGLISH]
    with pytest.raises(seq2rnn.UserError):
        both.direction(target_language="fr")


def test_search(both):
    [[result]] = both.search([ENGLISH], target_language="de", consensus=4)
    assert (result.text, list(result.warnings)) == (GERMAN, [])
    assert 0 <= result.confidence <= 1


@pytest.mark.parametrize("form", FORMS)
def test_a_glossary_and_a_memory_in_memory(to_german, form):
    glossary, memory = FORMS[form](("ball", "Fußball")), FORMS[form](("Page 3", "Seite 3"))
    term, match = to_german.translate([ENGLISH, "Page 45"], glossary=glossary, memory=memory)
    assert "Fußball" in term
    assert match == "Seite 45"


@pytest.mark.parametrize("keep", ["a ball", ["a ball", r"\p{Greek}+"]], ids=["one", "list"])
def test_keep(to_german, keep):
    assert "a ball" in to_german.translate([ENGLISH], keep=keep)[0]


@pytest.mark.parametrize("span", ["%(name)s", "{count}", "<x id='1'/>", "notes.pdf", "Okonkwo"])
def test_a_span_is_copied_once(to_german, span):
    assert to_german.translate([f"The dog sees {span}."])[0].count(span) == 1


def test_evaluate(both):
    sources, references = [ENGLISH, "The cat sees 3 apples."], [GERMAN, "Die Katze sieht 3 Äpfel."]
    scores = both.evaluate(sources, references, target_language="de", glossary={"dog": "Hund"})
    assert scores.chrf_plus_plus == pytest.approx(100)
    for counts in (scores.spans, scores.terms):
        assert (counts["total"], counts["survived"]) == (1, 1)


def test_translate_file(both, fresh_copy):
    Path("in.dat").write_text(f'["{GERMAN}", "Der Vogel läuft."]', encoding="latin-1")
    summary = both.translate_file(
        source="in.dat",
        destination=Path("out.dat"),
        format="json",
        encoding="latin-1",
        target_language="en",
        beam=2,
    )
    assert Path("out.dat").read_text(encoding="utf-8") == f'["{ENGLISH}", "The bird runs."]'
    assert (summary.segments, summary.doubtful) == (2, 0)


class SummingCell(Cell):
    """It has two blocks and two parts of state, so that it uses every documented name."""

    gate_biases = (2.0, 0.0)
    state_parts = 2

    def step(self, projected, state):
        h, total = state
        both_blocks = projected + self.from_state(h)
        total += both_blocks[:, self.units :]
        return tf.sigmoid(both_blocks[:, : self.units]) * tf.tanh(total), total


def test_a_cell_of_your_own():
    inputs = np.sin(np.arange(12, dtype=np.float32)).reshape(1, 4, 3)
    rnn = Recurrence(SummingCell(2))
    outputs = rnn(inputs)
    input_weights, bias, state_weights = rnn.get_weights()
    assert bias.tolist() == [2, 2, 0, 0]

    h, total = np.zeros(2), np.zeros(2)
    for x in inputs[0]:
        gate, new = np.split(x @ input_weights + bias + h @ state_weights, 2)
        total += new
        h = np.tanh(total) / (1 + np.exp(-gate))
    np.testing.assert_allclose(outputs[0, -1], h, atol=1e-5)
