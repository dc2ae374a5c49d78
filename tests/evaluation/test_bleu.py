import html
import json
import random
import subprocess
import sys

import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

from seq2rnn.errors import UserError
from seq2rnn.evaluation.bleu import Scorer, moses_tokenize
from seq2rnn.files.lines import read_lines

REFERENCE = [f"the dog {n} runs over a green field ." for n in range(120)]


def system(error_rate, seed=0):
    """The reference with a share of its words replaced."""
    draw = random.Random(seed).random
    return [
        " ".join("cat" if draw() < error_rate else word for word in line.split())
        for line in REFERENCE
    ]


@pytest.mark.parametrize(
    ("language", "code", "bleu", "chrf", "bleu_of_both"),
    [("de", "de", 36.5253, 63.8553, 50.1344), ("zh-CN", "zh", 46.4375, 42.4991, 68.5538)],
)
def test_wmt22s_published_scores(public_data, language, code, bleu, chrf, bleu_of_both):
    def read(name):
        path = public_data("wmt22") / f"generaltest2022.en-{code}.{name}.{code}"
        return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")

    hypotheses, first, second = map(read, ["hyp.Online-A", "ref.A", "ref.B"])
    scorer = Scorer(language)
    evaluation = scorer.evaluate(hypotheses, [first])
    assert (evaluation.bleu, evaluation.chrf) == pytest.approx((bleu, chrf), abs=1e-4)
    assert scorer.bleu(hypotheses, [first, second]) == pytest.approx(bleu_of_both, abs=1e-4)


@pytest.mark.parametrize("language", ["de", "fr"])
def test_the_papers_measure_reproduces_multi30ks_tokenized_reference(public_data, language):
    folder = public_data("multi30k")
    raw = list(read_lines(folder / f"test_2016_flickr.{language}.gz"))
    tokenized = list(read_lines(folder / f"test_2016_flickr.lc.norm.tok.{language}"))
    assert moses_tokenize(raw, language) == list(map(html.unescape, tokenized))
    assert Scorer(language, moses=True).bleu(raw, [tokenized]) == pytest.approx(100)


def test_the_papers_measure_ignores_case_and_says_so():
    shouted = [line.upper().replace(" .", ".") for line in REFERENCE]
    evaluation = Scorer("en", moses=True).evaluate(shouted, [REFERENCE])
    assert evaluation.bleu == pytest.approx(100)
    assert "case:lc" in evaluation.signature
    assert "moses" in evaluation.signature


def test_an_evaluation_for_programs_and_for_people(caplog):
    scorer = Scorer("en")
    evaluation = scorer.evaluate(system(0.1), [REFERENCE])
    assert evaluation == scorer.evaluate(system(0.1), [REFERENCE])
    result = json.loads(json.dumps(evaluation.as_dict()))
    assert result["bleu"] == scorer.bleu(system(0.1), [REFERENCE])
    assert result["intervals"]["chrf"][0] < result["chrf"] < result["intervals"]["chrf"][1]
    assert (result["ter"], result["sentences"]) == (None, 120)
    assert f"BLEU {evaluation.bleu:.2f}" in str(evaluation)
    assert "nrefs:1|case:mixed|eff:no|tok:13a" in str(evaluation)
    scorer.bleu(REFERENCE, [REFERENCE])  # sacreBLEU warns of 100 lines that end in " ."
    assert not caplog.records


def test_the_bootstrap_agrees_with_sacrebleus(monkeypatch):
    monkeypatch.delenv("SACREBLEU_SEED", raising=False)
    first, second = system(0.1, seed=1), system(0.11, seed=2)
    test = PairedTest([("a", first), ("b", second)], {"BLEU": BLEU()}, [REFERENCE], "bs")
    expected = test()[1]["BLEU"][1]
    comparison = Scorer("en").compare(first, second, [REFERENCE])
    low, high = comparison.other.intervals["bleu"]
    assert (high - low) / 2 == pytest.approx(expected.ci, abs=1e-3)
    assert comparison.p_values["bleu"] == pytest.approx(expected.p_value, abs=2e-3)


def test_a_clear_gain_is_significant():
    comparison = Scorer("en").compare(system(0.3), system(0.1), [REFERENCE])
    result = json.loads(json.dumps(comparison.as_dict()))
    assert result["bleu"] == comparison.baseline.bleu < result["other"]["bleu"]
    assert {"chrf", "signature"} < result.keys()
    assert max(result["p_values"].values()) < 0.01
    assert ", significant" in str(comparison)


def test_a_system_does_not_differ_from_itself():
    comparison = Scorer("en").compare(system(0.1), system(0.1), [REFERENCE])
    assert comparison.p_values == {"bleu": 1, "chrf": 1, "chrf_plus_plus": 1}
    assert "not significant" in str(comparison)


@pytest.mark.parametrize(
    ("language", "hypothesis", "reference"),
    [("en", "a cat runs far", "a dog runs far"), ("zh", "小猫在跑", "小狗在跑")],
)
def test_ter_counts_edits(language, hypothesis, reference):
    evaluation = Scorer(language, ter=True).evaluate([hypothesis], [[reference]])
    assert evaluation.ter == 25
    assert "TER 25.00" in str(evaluation)


def test_blank_translations_score_zero():
    evaluation = Scorer("en").evaluate(["", ""], [["a dog", ""]])
    assert (evaluation.bleu, evaluation.chrf) == (0, 0)


@pytest.mark.parametrize(
    ("language", "tokenizer"), [("cmn", "zh"), ("yue", "zh"), ("th", "char"), ("unheard of", "13a")]
)
def test_the_language_picks_the_tokenizer(language, tokenizer):
    assert f"|tok:{tokenizer}|" in Scorer(language).evaluate(["a"], [["a"]]).signature


@pytest.mark.parametrize(("language", "extra"), [("jpn", "ja"), ("ko-KR", "ko")])
def test_a_missing_tokenizer_gets_its_install_command(monkeypatch, language, extra):
    monkeypatch.setattr(f"sacrebleu.tokenizers.tokenizer_{extra}_mecab.MeCab", None)
    with pytest.raises(UserError, match=rf'pip install "sacrebleu\[{extra}\]"'):
        Scorer(language)


@pytest.mark.parametrize("method", ["bleu", "evaluate"])
@pytest.mark.parametrize(
    ("hypotheses", "references", "expected"),
    [
        (["a", "b"], [["a"]], "2 in the translation and 1 in the reference"),
        (["a"], [["a"], ["a", "b"]], "1 in the translation and 2 in reference 2"),
        ([], [[]], "translated lines: 0"),
        (["a"], [], "reference sets: 0"),
        (["a"], ["a"], "a list of reference sets"),
    ],
)
def test_input_that_does_not_line_up_is_refused(method, hypotheses, references, expected):
    with pytest.raises(UserError, match=expected):
        getattr(Scorer("en"), method)(hypotheses, references)


def test_importing_loads_nothing_heavy():
    code = "import sys, seq2rnn.evaluation; assert not {'numpy', 'langcodes'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
