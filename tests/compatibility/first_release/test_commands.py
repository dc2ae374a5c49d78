"""The commands take every option of the first release, and print what they printed then.

Each command that opens a model traces a graph, so one call tries as many options as it can.
`init` and `data` are in test_config.py, `fit` in test_runs.py and `export` in test_exports.py.
"""

import gzip
import json
import re
from pathlib import Path

import pytest

HARDWARE = "--device cpu --threads 1 --verbose"
FOUR_DECIMALS = 1.5e-4
"""The tolerance for a figure that is printed with four decimals, of which the last may flip."""

SOURCES = "The dog sleeps.\n\nThe cat has 12 books.\nThe bird reads https://example.org/a today.\n"
AMBIGUOUS = "The dog sleeps.\nThe cat sleeps.\nThe horse sleeps.\nThe bird sleeps.\n"
FILES = {
    "source.en": "The dog sleeps.\nThe cat has 12 apples.\nThe horse has 3 books.\n",
    "first.de": "Der Hund schläft.\nDie Katze hat 12 Äpfel.\nDas Pferd hat 3 Steine.\n",
    "second.de": "Der Hund döst.\nDie Katze hat 12 Bücher.\nDas Pferd hat Bücher.\n",
    "third.de": "Der Hund ruht sich aus.\nDie Katze hat 12 Äpfel.\nDas Pferd hat 3 Bücher.\n",
}


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))


def read(name):
    return Path(name).read_text(encoding="utf-8")


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def figures(text):
    """The scores in a summary that is written for people, without the words around them."""
    # The release had none of these lines.
    text = re.sub(r"(?m)^(chrF\+\+|Baseline,|Verdict:).*(\n  .*)*", "", text)
    return re.findall(r"(?<![\d.:])\d+\.\d+", text)


@pytest.fixture
def latin_1_files(fresh_copy):
    for name, text in FILES.items():
        write(name, text, "latin-1")


def test_translate_standard_input(command, assert_as_released):
    assert_as_released("commands/translate", command("translate translate", stdin=SOURCES))


def test_translate_greedily(command, assert_as_released):
    output = command("translate translate --beam 1", stdin=AMBIGUOUS)
    assert_as_released("commands/translate/greedy", output)


def test_translate_to_json_and_attention_maps(command, assert_as_released):
    Path("in.en.gz").write_bytes(gzip.compress(SOURCES.encode("utf-16-le")))
    line = "translate translate/model in.en.gz --encoding utf-16-le -o out.jsonl --json"
    assert (
        command(f"{line} --length-penalty 0.5 --margin 0.05 --attention maps.html {HARDWARE}") == ""
    )
    found = records(read("out.jsonl"))
    assert_as_released("commands/translate/json", found, tolerance=FOUR_DECIMALS)
    assert "Katze" in read("maps.html")


def test_translate_to_an_n_best_list_with_an_ensemble(command, assert_as_released):
    line = "translate second-model - --with translate --n-best 3 --json"
    assert command(f"{line} --output out.jsonl", stdin="The dog sleeps.\n") == ""
    assert_as_released("commands/translate/n_best", records(read("out.jsonl")))


def test_translate_files_by_sampling(command, assert_as_released):
    write("a.en", AMBIGUOUS)
    write("b.en", SOURCES)
    sampling = "--sample --temperature 1.2 --top-k 3 --top-p 0.95 --seed 7 --n-best 2"
    assert command(f"translate translate a.en b.en --output-dir out {sampling}") == ""
    assert_as_released("commands/translate/sample", [read("out/a.en"), read("out/b.en")])


def test_evaluate_the_test_split(command, assert_as_released):
    assert_as_released("commands/evaluate/split", figures(command("evaluate translate")))


def test_evaluate_a_model_on_files(command, latin_1_files, assert_as_released):
    files = "--source source.en --reference first.de --reference second.de --encoding latin-1"
    search = "--with second-model --beam 2 --length-penalty 0.1 --margin 1"
    output = command(f"evaluate translate {files} {search} --ter --moses --json {HARDWARE}")
    assert_as_released("commands/evaluate/model", json.loads(output))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("one", "--language de"),
        ("two", "--language de --hypothesis second.de --ter"),
        ("chinese", "--language zh-CN"),
        ("thai", "--language th"),
    ],
)
def test_evaluate_hypotheses(command, latin_1_files, assert_as_released, name, options):
    line = f"evaluate --hypothesis first.de --reference third.de --encoding latin-1 {options}"
    found = {"json": json.loads(command(f"{line} --json")), "figures": figures(command(line))}
    assert_as_released(f"commands/evaluate/hypotheses/{name}", found)


def test_evaluate_a_classifier_on_columns(command, assert_as_released):
    write("table.tsv", "1\trest\tThe dog sits in a café.\n2\tsound\tThe cat runs.\n", "latin-1")
    output = command("evaluate classify --source table.tsv --columns 3,2 --encoding latin-1 --json")
    assert_as_released("commands/evaluate/classify", json.loads(output))


def test_evaluate_a_tagger_on_aligned_files(command, assert_as_released):
    write("words.txt", "The dog runs .\nThe small cat sings .\n")
    write("tags.txt", "DET NOUN VERB PUNCT\nDET NOUN NOUN VERB PUNCT\n")
    output = command("evaluate tag --source words.txt --reference tags.txt --json")
    assert_as_released("commands/evaluate/tag", json.loads(output))


def test_evaluate_a_language_model(command, assert_as_released):
    output = command("evaluate language_model --source text/lines-test.txt --json")
    assert_as_released("commands/evaluate/language_model", json.loads(output))


def test_score(command, latin_1_files, assert_as_released):
    output = command("score translate --source source.en --target first.de --encoding latin-1")
    found = [float(line) for line in output.splitlines()]
    assert_as_released("commands/score", found, tolerance=FOUR_DECIMALS)


def test_score_to_json(command, assert_as_released):
    write("target.de", FILES["third.de"])
    line = f"score second-model --source - --target target.de --json {HARDWARE}"
    assert_as_released("commands/score/json", records(command(line, stdin=FILES["source.en"])))


def test_predict_classes_of_standard_input(command, assert_as_released):
    output = command("predict classify", stdin="The dog sings.\n\nThe cat runs today.\n")
    assert_as_released("commands/predict/classify", output)


def test_predict_classes_to_json(command, assert_as_released):
    write("in.txt", "The dog sits in a café.\n\nThe cat calls.\n", "latin-1")
    assert command(f"predict classify in.txt --encoding latin-1 -o out --json {HARDWARE}") == ""
    assert_as_released("commands/predict/classify/json", records(read("out")))


def test_predict_tags_of_files(command, assert_as_released):
    write("a.txt", "The dog runs .\n\n")
    write("b.txt", "The small bird sings today .\n")
    assert command("predict tag a.txt b.txt --output-dir out") == ""
    assert_as_released("commands/predict/tag", [read("out/a.txt"), read("out/b.txt")])


def test_predict_tags_to_json(command, assert_as_released):
    assert command("predict tag - --output out --json", stdin="The small dog runs .\n\n") == ""
    assert_as_released("commands/predict/tag/json", records(read("out")))


def test_generate_with_defaults(command, assert_as_released):
    assert_as_released("commands/generate", command("generate language_model"))


def test_generate_options(command, assert_as_released):
    options = "--length 120 --temperature 0.7 --top-k 3 --top-p 0.6 --seed 7 --device cpu --verbose"
    output = command(f"generate language_model {options} --prompt", "The ho")
    assert_as_released("commands/generate/options", output)


def test_report(command):
    assert command(f"report classify {HARDWARE}") == ""
    assert "motion" in read("classify/report.html")


@pytest.mark.parametrize(
    "line",
    [
        "translate missing",
        "translate translate --beam 0",
        "translate translate --unknown",
        "translate classify",
        "evaluate",
        "fit missing.yaml",
        "export translate text",
    ],
)
def test_a_mistake_exits_with_status_2_and_no_output(command, line):
    assert command(line, status=2) == ""
