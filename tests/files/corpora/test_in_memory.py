import numpy as np
import pandas as pd
import pytest

from seq2rnn.errors import UserError
from seq2rnn.runs.configuration import read_config
from seq2rnn.tasks.registry import TASKS

PAIRS = [("One.", "Eins."), ("Two.", "Zwei.")]
SOURCES, TARGETS = zip(*PAIRS, strict=True)


def read(train, *overrides, task="translate"):
    data = {"source_language": "en", "target_language": "de", "train": train}
    parts = read_config({"task": task, "data": data}, overrides).data.train
    return [pair for part in parts for pair in TASKS[task].corpus_kind.read(part, ("en", "de"))]


@pytest.mark.parametrize(
    "train",
    [
        PAIRS,
        list(map(list, PAIRS)),
        np.array(PAIRS),
        zip(SOURCES, TARGETS, strict=True),
        pd.DataFrame(PAIRS),
        pd.DataFrame({"id": [7, 8], "German": TARGETS, "en": SOURCES}),
        pd.DataFrame({"target": TARGETS, "source": SOURCES}),
        {"pairs": pd.DataFrame({"b": TARGETS, "a": SOURCES}), "columns": ["a", "b"]},
        [{"pairs": PAIRS[:1], "weight": 2}, {"pairs": PAIRS[1:]}],
        [pd.DataFrame(PAIRS[:1]), {"pairs": PAIRS[1:]}],
    ],
)
def test_pairs_may_come_in_any_usual_container(train):
    assert read(train) == PAIRS


def test_an_override_reaches_into_pairs_in_memory():
    assert read(PAIRS, "data.train.columns=[2, 1]") == list(zip(TARGETS, SOURCES, strict=True))


def test_a_missing_value_is_blank():
    frame = pd.DataFrame({"en": ["a", None, "c"], "de": pd.array([pd.NA, "b", "d"], "string")})
    assert read(frame) == read([("a", None), (pd.NA, "b"), ("c", "d")])
    assert read(frame) == [("a", ""), ("", "b"), ("c", "d")]


def test_labels_may_be_numbers_and_tags_lists():
    assert read(pd.DataFrame({"label": [0], "text": ["Bad."]}), task="classify") == [("Bad.", "0")]
    gappy = pd.DataFrame({"label": [1, None], "text": ["Good.", "So so."]})
    assert read(gappy, task="classify") == [("Good.", "1"), ("So so.", "")]
    assert read([(["I", "go"], ["PRON", "VERB"])], task="tag") == [("I go", "PRON VERB")]


@pytest.mark.parametrize(
    ("train", "message"),
    [
        ([*PAIRS, ("Three.",)], "`data.train` cannot be read: row 3 must hold two texts"),
        ([*PAIRS, "Three."], "row 3 must hold two texts"),
        ([(b"One.", b"Eins.")], "row 1 holds bytes"),
        ({"pairs": PAIRS, "header": True}, "no `header` row"),
        ([("a", "b", "c")], "cannot tell where 'en' and 'de' are"),
        (pd.DataFrame({"a": SOURCES, "b": TARGETS}), r"Their columns are: 'a', 'b'.*`columns"),
    ],
)
def test_pairs_that_are_unclear_are_refused(train, message):
    with pytest.raises(UserError, match=message):
        read(train)
