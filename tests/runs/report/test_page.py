import os
import shutil
import subprocess

import lxml.html
import numpy as np
import pytest
from matplotlib.image import imread

from seq2rnn import cli
from seq2rnn.storage.run_folder import Run
from seq2rnn.text.segment import Pair

HOSTILE = "<script>document.title='taken'</script><img src=x onerror=alert(1)>\"'&amp;"
QUIET = "gpu quic background-networking component-update sync dev-shm-usage"


@pytest.fixture
def browse(tmp_path):
    """Opens a page in headless Chromium. Gives the document that it made, and a screenshot."""
    names = ("chromium", "chromium-browser", "google-chrome")
    browser = next(filter(None, map(shutil.which, names)), None)
    if not browser:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    flags = ["--headless", "--no-first-run", *(f"--disable-{name}" for name in QUIET.split())]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--window-size=1200,900"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)

    def visit(page):
        command = [
            browser,
            *flags,
            "--dump-dom",
            f"--screenshot={tmp_path}/page.png",
            page.as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
        return lxml.html.fromstring(dom.decode()), imread(tmp_path / "page.png")

    return visit


def assert_inert(page):
    assert "seq2rnn" in page.findtext(".//title")
    assert not page.xpath("//script | //img | //b | //link | //@src | //@onerror")


def headings(page):
    return {heading.text for heading in page.xpath("//h2 | //h3")}


def test_a_report_shows_the_run_and_the_users_text_as_text(toy_run, tmp_path, browse):
    run = Run(shutil.copytree(toy_run, tmp_path / "<b>运行"))
    run.dev.write(
        [
            Pair(f"I see {HOSTILE}", HOSTILE),
            Pair("My friend sees the dog.", "कुत्ता 狗"),
            Pair("", ""),
        ]
    )
    with run.locked():  # As while it trains, with a record half written.
        run.metrics.write_text(run.metrics.read_text() + '{"step": 9')
        assert cli.run(["report", str(run.folder)]) == 0
    page, picture = browse(run.report)
    assert_inert(page)
    assert {"Loss", "Dev score", "Learning rate", "Speed", "Clipping"} < headings(page)
    assert {"Gradient's norm", "Gradient flow", "BLEU by source length"} < headings(page)
    texts = page.xpath("//dd/bdi/text()")
    assert {HOSTILE, f"I see {HOSTILE}"} < set(texts)
    assert {"कुत्ता 狗", "Mein Freund sieht den Hund."} < set(texts)
    assert len(page.xpath("//table[@class='map']")) == 2
    assert np.sum(picture[..., 2] - picture[..., 0] > 0.3) > 1000  # The curves are blue.
    assert "http" not in run.report.read_text().replace("http-equiv", "")


def test_translate_draws_a_map_for_each_line_with_text(toy_run, tmp_path, browse, capsys):
    (tmp_path / "in").write_text(
        f"My friend sees the dog.\n\nI see {HOSTILE} 狗\n", encoding="utf-8"
    )
    command = ["translate", toy_run, tmp_path / "in", "--attention", tmp_path / "maps.html"]
    assert cli.run(list(map(str, command))) == 0
    assert capsys.readouterr().out.startswith("Mein Freund sieht den Hund.\n\n")
    page, _ = browse(tmp_path / "maps.html")
    assert_inert(page)
    first, second = page.xpath("//table")
    assert "".join(second.xpath("thead//bdi/text()")).endswith(" 狗</s>")
    for row in first.xpath("tbody/tr"):
        assert sum(int(x[:-1]) for x in row.xpath("td/@title")) == pytest.approx(100, abs=4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--attention in.txt", "does not end in .html"),
        ("in.html --attention in.html", "is also an input"),
        ("-o a.html --attention ./a.html", "would hold both"),
    ],
)
def test_the_page_overwrites_neither_input_nor_output(
    toy_run, tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.html").write_text("My friend sees the dog.")
    assert cli.run(["translate", str(toy_run), *arguments.split()]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("task", ["classify", "tag", "language_model"])
def test_fit_leaves_a_report_for_every_task(task_run, task):
    page = lxml.html.parse(task_run(task) / "report.html").getroot()
    assert_inert(page)
    assert {"Loss", "Dev score", "Gradient flow", "Samples from the dev set"} < headings(page)


def test_a_run_without_a_model_has_its_curves_and_another_folder_is_refused(toy_run, tmp_path):
    assert cli.run(["report", str(tmp_path)]) == 2
    for name in ("config.yaml", "metrics.jsonl"):
        shutil.copy(toy_run / name, tmp_path)
    assert cli.run(["report", str(tmp_path)]) == 0
    page = lxml.html.parse(tmp_path / "report.html").getroot()
    assert "Loss" in headings(page)
    assert "no model yet" in page.text_content()
    validations = [record for record in Run(tmp_path).records() if "dev_loss" in record]
    figures = {term.text: term.getnext().text for term in page.xpath("//dt")}
    assert figures["Best dev loss"] == f"{min(x['dev_loss'] for x in validations):.3f}"
    assert figures["Best dev BLEU"] == f"{max(x['dev_bleu'] for x in validations):.1f}"
