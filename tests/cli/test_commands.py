"""The commands, run inside this process."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

import seq2rnn
from seq2rnn import cli
from seq2rnn.cli import options


@pytest.fixture
def model(toy_run, translator, toy_test, command, monkeypatch):
    """The trained run, traced once for all tests, and three of its test pairs in files."""
    monkeypatch.setattr(options.Runtime, "load", lambda *_: translator)
    for name, lines in zip(("in.en", "ref.de"), toy_test, strict=True):
        Path(name).write_text("".join(f"{line}\n" for line in lines[:3]), encoding="utf-8")
    return toy_run


def lines(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


def test_the_version_is_the_packages(command):
    version, engines = command("--version").splitlines()
    assert version == f"seq2rnn {seq2rnn.__version__}"
    assert engines.endswith("onnx, tensorflow")


def test_init_writes_a_config_that_data_reads_and_never_overwrites_it(command):
    command("init")
    assert "generated" in command("data", "config.yaml")
    assert "exists already" in command("init", fails=True)


def test_data_dumps_the_cleaned_pairs_in_order(command, tiny_config):
    Path("a.tsv").write_text("It  rains.\tEs regnet.\nNo.\t\nGo on!\tWeiter!\nGo on!\tWeiter!\n")
    dump = command("data", tiny_config, "data.train=a.tsv", "data.dev=a.tsv", "--dump", "train")
    assert dump == "It rains.\tEs regnet.\nGo on!\tWeiter!\n"


def test_fit_on_a_finished_run_prints_its_score(command, toy_run):
    assert command("fit", toy_run / "config.yaml").startswith("Test: BLEU ")
    assert command("fit", toy_run).startswith("Test: BLEU ")


def test_translate_writes_to_the_screen_a_file_or_a_folder(command, model, translator):
    expected = translator.translate(lines("in.en"))
    Path("more.en.gz").write_bytes(gzip.compress(Path("in.en").read_text().encode("utf-16")))
    assert command("translate", model, "in.en", "more.en.gz").splitlines() == expected * 2
    assert command("translate", model, "in.en", "-o", "new/out.de") == ""
    command("translate", model, "in.en", "more.en.gz", "--output-dir", "out")
    assert lines("new/out.de") == lines("out/in.en") == lines("out/more.en") == expected


def test_translate_takes_texts_as_arguments(command, model, translator):
    texts = ["The dog sleeps.", "", "in.en", 'msgid "Open"']
    arguments = [f"--text={text}" for text in texts]
    assert command("translate", model, *arguments).splitlines() == translator.translate(texts)
    html = command("translate", model, "--text", "<p>The dog sleeps.</p>", "--format", "html")
    assert html == f"<p>{translator.translate(texts)[0]}</p>\n"


def test_translate_gives_json_and_n_best_lists(command, model):
    Path("in.en").write_text("The dog sleeps.\u2028\n \n", encoding="utf-8")
    output = command("translate", model, "in.en", "--json", "--n-best", 2)
    text, blank = map(json.loads, output.splitlines())
    assert text["source"] == "The dog sleeps.\u2028"
    assert len(text["attention"]) == len(text["pieces"])
    assert (blank["translation"], blank["score"]) == ("", 0)
    expected = [entry["translation"] for entry in text["n_best"]] + ["", ""]
    assert command("translate", model, "in.en", "--n-best", 2).splitlines() == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.en -o in.en", "also an input"),
        ("in.en -o link.en", "also an input"),
        ("in.en --output-dir .", "also an input"),
        ("in.en -o ref.de --glossary ref.de", "also the glossary"),
        ("ref.de -o link.en --memory in.en", "also the memory"),
        ("in.en -o ref.de --cells ref.de", "also a file of cells"),
        ("in.en -o latin.en", "write-protected"),
        ("in.en in.en --output-dir out", "Two inputs"),
        ("in.en -o .", "is a folder"),
        ("in.en absent.en -o out.de", "absent.en"),
        ("in.en latin.en -o out.de", "--encoding"),
        ("in.en --beam 1000", "100"),
    ],
)
def test_translate_refuses_and_leaves_files_as_they_were(command, model, arguments, message):
    Path("link.en").symlink_to("in.en")
    Path("latin.en").write_bytes(b"caf\xe9\n")
    Path("latin.en").chmod(0o444)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in command("translate", model, *arguments.split(), fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "arguments",
    [
        "translate run in.en -o run/model/weights.npz",
        "translate run/model in.en -o run/config.yaml",
        "translate run in.en -o run/test/reference.txt",
        "translate run in.en --output-dir run/checkpoints",
        "translate run in.en --attention run/report.html",
        "translate run in.en -o hard-link",
        "translate run in.en --with copy -o copy/model.json",
        "export run run --onnx",
        "export run run/model/new",
        "export run .",
        "export copy copy --onnx --int8",
        "report run",
    ],
)
def test_no_output_replaces_a_file_of_the_model(command, model, monkeypatch, arguments):
    shutil.copytree(model, "run")
    shutil.copytree(model / "model", "copy")
    Path("hard-link").hardlink_to("run/model/model.json")
    Path("run/report.html").unlink(missing_ok=True)
    Path("run/report.html").symlink_to("metrics.jsonl")
    monkeypatch.setattr(options.Runtime, "load", None)
    assert " a part of the " in command(*arguments.split(), fails=True)


def test_translate_and_evaluate_take_a_glossary_a_memory_and_patterns(command, model):
    Path("in.en").write_text("My friend sees the dog.\nSave 3\nI see the ab-cd.\n")
    Path("terms.csv").write_text("dog,Köter\n", encoding="utf-8")
    Path("memory.tsv").write_text("Save 2\t2 sichern\n")
    options = ["--glossary", "terms.csv", "--memory", "memory.tsv", "--keep", "ab-.."]
    first, second, third = command("translate", model, "in.en", *options).splitlines()
    assert ("Köter" in first, second, "ab-cd" in third) == (True, "3 sichern", True)
    files = ["--source", "in.en", "--reference", "ref.de"]
    scores = json.loads(command("evaluate", model, *files, *options, "--json"))
    assert scores["spans"] == scores["terms"] == {"total": 1, "survived": 1}
    assert "Terms that survived: 1 of 1" in command("evaluate", model, *files, *options)


@pytest.mark.parametrize("option", ["--keep=(", "--glossary=absent.tsv", "--memory=absent.tmx"])
def test_a_bad_pattern_or_file_is_refused_before_a_model_is_loaded(
    command, model, option, monkeypatch
):
    monkeypatch.setattr(options.Runtime, "load", None)
    assert option.partition("=")[2] in command("translate", model, "in.en", option, fails=True)


def test_translate_says_which_lines_to_check(model, capsys):
    Path("in.en").write_text(
        "My friend sees the dog.\nСобака спит.\n\nКот спит.\n", encoding="utf-8"
    )
    assert cli.run(["translate", str(model), "in.en"]) == 0
    [message] = capsys.readouterr().err.splitlines()
    assert message.startswith("Warning: Check 2 of the 4 lines (wrong_script: 2): lines 2, 4.")
    assert cli.run(["translate", str(model), "in.en", "--json"]) == 0
    records = map(json.loads, capsys.readouterr().out.splitlines())
    assert [record["warnings"] for record in records] == [
        [],
        ["wrong_script"],
        [],
        ["wrong_script"],
    ]


def test_evaluate_uses_the_runs_test_split_or_given_files(command, model):
    stored = json.loads((model / "test/scores.json").read_text())
    languages = {"source_language": "en", "target_language": "de"}
    assert json.loads(command("evaluate", model / "model", "--json")) == stored | languages
    command("translate", model, "in.en", "-o", "own.de")
    given = ["--source", "in.en", "--reference", "in.en", "--reference", "own.de", "--ter"]
    assert "BLEU 100.00" in command("evaluate", model, *given)


def test_evaluate_scores_and_compares_files(command, model):
    common = ["evaluate", "--reference", "ref.de", "--language", "de", "--hypothesis", "ref.de"]
    assert json.loads(command(*common, "--json"))["bleu"] == pytest.approx(100)
    assert ", significant" in command(*common, "--hypothesis", "in.en")
    Path("short.de").write_text("a\nb\n")
    message = command(*common, "--reference", "short.de", fails=True)
    assert "ref.de has 3" in message
    assert "short.de has 2" in message


def test_score_prefers_the_right_target(command, model):
    common = ["score", model, "--source", "in.en", "--target"]
    right = [json.loads(line) for line in command(*common, "ref.de", "--json").splitlines()]
    wrong = list(map(float, command(*common, "in.en").split()))
    assert all(
        0 > r["log_probability"] > w and r["tokens"] for r, w in zip(right, wrong, strict=True)
    )


def test_export_replaces_an_earlier_export(command, model):
    Path("out/assets.extra").mkdir(parents=True)
    Path("out/assets.extra/seq2rnn.json").touch()
    command("export", model, "out", "--ids")
    assert Path("out/saved_model.pb").stat().st_size
    assert Path("out/source.model").exists()


def test_a_device_that_is_not_there_is_refused(command, toy_run):
    assert "no device 'gpu:9'" in command("translate", toy_run, "--device", "gpu:9", fails=True)


def test_an_inherited_output_is_added_to_and_not_replaced(command, model):
    with Path("all.de").open("a") as file:
        print("Earlier.", file=file, flush=True)
        command("translate", model, "in.en", "-o", f"/dev/fd/{file.fileno()}")
    assert lines("all.de") == ["Earlier.", *command("translate", model, "in.en").splitlines()]


def test_a_hypothesis_may_come_from_a_pipe(command, model, monkeypatch):
    with Path("ref.de").open() as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        common = ["evaluate", "--language", "de", "--hypothesis", "-", "--reference"]
        assert "Only one" in command(*common, "-", fails=True)
        assert "BLEU 100.00" in command(*common, "ref.de")
