"""The int8 export gives the scores that it gave, needs no TensorFlow, and is exported again."""

import contextlib
import json
import re
import subprocess
from pathlib import Path

import seq2rnn

ENGLISH = ["The dog sees a ball.", "The bird sings."]
GERMAN = ["Der Hund sieht einen Ball.", "Der Vogel singt."]
INT8_TOLERANCE = 0.05
"""In nats. A tiny difference between two CPUs can round a value to another of its 255 levels."""


def scores(translator, german=GERMAN):
    """The forced scores of the pairs, in both directions."""
    forward = translator.score(ENGLISH, german, target_language="de")
    backward = translator.score(german, ENGLISH, target_language="en")
    return [[score.log_probability, score.tokens] for score in (*forward, *backward)]


def translate_as_the_card_shows(folder, sentence):
    """Runs the model card's program, which needs only the `.onnx` files and no seq2rnn."""
    card = Path(folder, "README.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?s)```python\n(.*?)```", card)
    [program] = [block for block in blocks if "InferenceSession" in block]
    names = {}
    with contextlib.chdir(folder):
        exec(program, names)
    return names["translate"](sentence)


def test_it_scores_as_before_in_int8(shared_copy, assert_as_released):
    translator = seq2rnn.load(shared_copy / "export", engine="onnx", int8=True)
    assert_as_released("export/score/int8", scores(translator), tolerance=INT8_TOLERANCE)


def test_it_translates_without_tensorflow(fresh_copy, light_install):
    line = [*light_install, "translate", "export", "--to", "en"]
    output = subprocess.check_output(line, input="\n".join(GERMAN), encoding="utf-8")
    assert output.splitlines() == ENGLISH


def test_it_opens_on_tensorflow_and_is_exported_again(fresh_copy, assert_as_released):
    translator = seq2rnn.load("export", engine="tensorflow")
    assert translator.export("again", onnx=True, int8=False) is None
    for opened in (translator, seq2rnn.load("again", engine="onnx")):
        assert_as_released("export/score/float32", scores(opened))
        assert_as_released("export/score/float32/wrong", scores(opened, GERMAN[::-1]))
    assert {x.name for x in Path("again").iterdir()} >= {x.name for x in Path("export").iterdir()}


def test_it_is_exported_again_in_int8(command, assert_as_released):
    assert command("export export again --onnx --int8") == ""
    translator = seq2rnn.load("again", engine="onnx")
    assert_as_released("export/score/int8", scores(translator), tolerance=INT8_TOLERANCE)
    assert translator.translate(ENGLISH, target_language="de") == GERMAN
    assert translate_as_the_card_shows("again", "the bird sings.") == GERMAN[1]
    metadata = json.loads(Path("again/model.json").read_text(encoding="utf-8"))
    assert metadata["literals"] == ["emails", "urls", "decimals", "numbers"]
