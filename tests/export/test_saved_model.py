import json
import logging
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from sacrebleu import corpus_chrf

from seq2rnn import Seq2RnnWarning, UserError
from seq2rnn.export.translation import TranslationModule
from seq2rnn.inference.candidates import Decoding
from seq2rnn.text.cleaning import clean

AWKWARD = ["", " \t\u3000", "The dog \n sleeps.", "cafe\u0301.", "A\x00\u2028b.▁"]
LITERALS = [
    "I see 12 dogs at www.example.org/1.",
    "a@example.org",
    "My\xa0friend sees %(name)s and the do\xadg.",
    "🦭",
    "cafe\u0301",
]


@pytest.fixture(scope="module")
def moved(translator, tmp_path_factory):
    """A folder with both kinds of export, which were written elsewhere."""
    folder = tmp_path_factory.mktemp("exports")
    translator.export(folder / "here/text")
    translator.export(folder / "here/ids", ids=True)
    return (folder / "here").rename(folder / "那里 there")


def test_an_export_scores_as_translate_does_on_every_kind_of_text(translator, toy_test, moved):
    saved = tf.saved_model.load(str(moved / "text"))
    kinds = runpy.run_path(Path(__file__).parents[2] / "tools/export_gap.py")["kinds"]
    for kind, (sources, references) in kinds(*toy_test).items():
        served = saved.signatures["serving_default"](text=tf.constant(sources))["translation"]
        results = translator.translate(sources), [text.decode() for text in served.numpy()]
        translated, exported = (corpus_chrf(texts, [references]).score for texts in results)
        assert translated > 50, kind
        assert translated - exported < (1.5 if kind == "Plain" else 2), kind


@pytest.mark.slow
def test_exports_moved_elsewhere_equal_translate_in_both_loaders(
    in_float32, toy_test, moved, monkeypatch
):
    translator = in_float32
    texts = toy_test[0][:40] + AWKWARD + LITERALS
    served = subprocess.run(
        [sys.executable, Path(__file__).with_name("serve.py"), moved / "text", moved / "ids"],
        input=json.dumps([texts, list(map(clean, texts[: -len(LITERALS)]))]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    # No export tries a sentence again, and one of ids has no word table either.
    monkeypatch.setattr(Decoding, "_retry_flawed", lambda *_: None)
    monkeypatch.setattr(translator.check, "find_missing", lambda *_: [])
    of_text = [best for (best,) in translator.search(texts)]
    monkeypatch.setattr(translator, "check", None)
    of_ids = [best for (best,) in translator.search(texts[: -len(LITERALS)])]
    results = json.loads(served.stdout)
    assert len(results) == 6
    for way, (translations, scores) in results.items():
        wanted = of_ids if way.endswith("ids") else of_text
        assert translations == [result.text for result in wanted], way
        np.testing.assert_allclose(scores, [result.score for result in wanted], atol=1e-4)


def test_exporting_leaves_the_programs_logging_alone(translator, tmp_path, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    translator.export(tmp_path, ids=True)
    assert logging.root.handlers == []


def test_an_export_says_that_it_lacks_the_models_consensus(translator):
    profile = translator.profile.model_copy(update={"consensus": 8})
    with pytest.warns(Seq2RnnWarning, match="only beam search"):
        module = TranslationModule(translator.spec.with_profiles([profile]), translator.model)
    assert module.search.consensus == 0


def test_an_interrupted_export_leaves_nothing(translator, tmp_path, monkeypatch):
    def half(module, folder, *_):
        Path(folder, "variables").mkdir(parents=True)
        raise KeyboardInterrupt

    monkeypatch.setattr(tf.saved_model, "save", half)
    with pytest.raises(KeyboardInterrupt):
        translator.export(tmp_path / "export")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("names", [["notes.txt"], ["saved_model.pb", "variables"], ["assets"]])
def test_a_folder_with_other_files_is_not_replaced(translator, tmp_path, names):
    for name in names:
        (tmp_path / name).touch()
    with pytest.raises(UserError, match="not just an earlier export"):
        translator.export(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == names


@pytest.mark.parametrize("name", ["notes.txt", "assets.extra/warmup", "variables/old.index"])
def test_a_file_that_was_put_into_an_earlier_export_is_not_lost(translator, tmp_path, name):
    (tmp_path / "variables").mkdir()
    (tmp_path / "assets.extra").mkdir()
    (tmp_path / "assets.extra/seq2rnn.json").touch()
    (tmp_path / name).touch()
    with pytest.raises(UserError, match=f"would delete '{name}'"):
        translator.export(tmp_path)


def test_a_path_that_tensorflow_cannot_use_is_reported(translator, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="TensorFlow cannot write to"):
        translator.export(tmp_path / "caf\udce9")
    monkeypatch.setattr(tf.saved_model, "save", lambda _, folder, *__: Path(folder).mkdir())
    with pytest.warns(UserWarning, match="for a pattern"):
        translator.export(tmp_path / "run [2]", ids=True)
