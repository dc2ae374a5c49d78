"""Exports keep the signatures, the outputs and the files that they had in the first release."""

import json
from pathlib import Path

import pytest
import sentencepiece
import tensorflow as tf

import seq2rnn

TEXTS = {
    "translate": ["The dog sleeps.", "", "The cat has 12 books."],
    "classify": ["The dog sings.", "", "The cat jumps today."],
    "tag": ["The dog runs .", "", "The small cat sings today ."],
    "language_model": ["The ho", ""],
}
LITERALS = "The dog reads https://example.org/news to post@example.org for 12 or 1,500.25 days."
CONTROLS = {"pieces": (30, tf.int32), "seed": (7, tf.int64), "temperature": (0.5, tf.float32)}


def specifications(tensors):
    return {name: [spec.dtype.name, spec.shape.as_list()] for name, spec in tensors.items()}


def call_signatures(folder, inputs):
    """Describes and calls each signature. Its inputs are a list, since it may not gain one."""
    signatures, found = tf.saved_model.load(folder).signatures, {}
    controls = {name: tf.constant(*value) for name, value in CONTROLS.items()}
    for name, extra in {"serving_default": {}, "controlled": controls}.items():
        if name in signatures:
            signature = signatures[name]
            found[name] = {
                "inputs": sorted(specifications(signature.structured_input_signature[1]).items()),
                "outputs": specifications(signature.structured_outputs),
                "values": {key: x.numpy() for key, x in signature(**inputs, **extra).items()},
            }
    return found


def description(folder):
    """The pattern of literals may be spelled otherwise, as long as it finds the same ones."""
    about = json.loads(Path(folder, "assets.extra/seq2rnn.json").read_text(encoding="utf-8"))
    if pattern := about.get("literal_pattern"):
        about["literal_pattern"] = tf.strings.regex_replace(LITERALS, pattern, "_").numpy()
    for name in ("temperature", "top_p") if "search" in about else ():
        about["search"][name] = float(about["search"][name])  # Either 1 or 1.0 may be written.
    return about


@pytest.mark.slow
@pytest.mark.parametrize("task", TEXTS)
def test_an_export_of_text(command, assert_as_released, task):
    pytest.importorskip("tensorflow_text")
    texts = TEXTS[task]
    if task == "translate":
        texts = [*texts, "The bird reads https://example.org/news today."]
        search = "--with second-model --beam 3 --length-penalty 0.8 --margin 2"
        assert command(f"export translate exported/1 {search} --device cpu --verbose") == ""
    elif task == "classify":
        assert command("export classify exported/1") == ""
    else:
        assert seq2rnn.load(task).export("exported/1") is None
    signatures = call_signatures("exported/1", {"text": tf.constant(texts)})
    assert_as_released(f"exports/{task}/text", signatures)
    assert_as_released(f"exports/{task}/text/seq2rnn.json", description("exported/1"))


@pytest.mark.parametrize("task", TEXTS)
def test_an_export_of_ids(command, assert_as_released, task):
    if task == "tag":
        assert command("export tag exported/1 --ids") == ""
    else:
        options = {"beam": 2, "length_penalty": 0.5, "margin": 1} if task == "translate" else {}
        assert seq2rnn.load(task).export(folder=Path("exported/1"), ids=True, **options) is None
    for name in ("source.model", "target.model"):
        assert Path("exported/1", name).read_bytes() == Path(task, "model", name).read_bytes()

    tokenizer = sentencepiece.SentencePieceProcessor("exported/1/source.model")
    # The caller replaces each literal with a slot, of which U+0001 is the first.
    rows = tokenizer.encode([text.replace("12", "\x01") for text in TEXTS[task]])
    ids = tf.ragged.constant(rows, tf.int32).to_tensor(default_value=9)
    signatures = call_signatures(
        "exported/1", {"ids": ids, "length": tf.constant(list(map(len, rows)))}
    )
    for signature in signatures.values():
        values = signature["values"]
        if "ids" in values:  # What follows a row's length is padding, which may be anything.
            values["ids"] = [x[:n] for x, n in zip(values["ids"], values["length"], strict=True)]
    assert_as_released(f"exports/{task}/ids", signatures)
    assert_as_released(f"exports/{task}/ids/seq2rnn.json", description("exported/1"))
