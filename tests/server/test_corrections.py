import csv
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from seq2rnn.config.schema import Part
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.parts import read_pairs

DOG, HUND = "The dog sees the cat.", "Der köter sieht der kater."
BETTER = "Der Hund sieht die Katze."


@pytest.fixture
def file(tmp_path):
    return tmp_path / "corrections.csv"


def translation(site, text=DOG, **fields):
    return site.translate(text, **fields).json()["translatedText"]


def pairs_in(file):
    return list(read_pairs(Part(path=str(file)), ("en", "de")))


@pytest.mark.parametrize("name", ["new/fixes.csv", "fixes.TSV", "fixes.jsonl"])
def test_a_correction_is_used_at_once_after_a_restart_and_by_other_commands(
    own_site, word_model, tmp_path, name
):
    site = own_site(corrections=(file := tmp_path / name))
    assert site.request("GET", "frontend/settings").json()["suggestions"] is True
    assert site.suggest(DOG, "Falsch.").json() == {"success": True}
    form = {"q": f" {DOG}\n", "s": BETTER, "source": "auto", "target": "German"}
    assert site.request("POST", "suggest", data=form).json() == {"success": True}

    assert translation(site, f"The cat. {DOG}") == f"Der kater. {BETTER}"
    assert translation(site, f"<p>{DOG}</p>", format="html") == f"<p>{BETTER}</p>"
    address = site.upload("notes.md", f"- {DOG}\n").json()["translatedFileUrl"]
    assert requests.get(address, timeout=20).text == f"- {BETTER}\n"
    assert translation(own_site(corrections=file)) == BETTER
    assert word_model().translate([DOG], memory=file) == [BETTER]
    assert pairs_in(file) == [(DOG, BETTER)]


def test_a_withdrawal_leaves_no_trace_and_brings_the_memory_back(own_site, file):
    site = own_site(corrections=file, memory={DOG: "Alt."})
    site.suggest(DOG, BETTER)
    assert site.suggest(DOG, "What it replaced.", "DELETE").status_code == 404
    assert translation(site) == BETTER
    assert site.suggest(DOG, None, "DELETE").json() == {"success": True}
    assert translation(site) == "Alt."
    assert "dog" not in file.read_text("utf-8")
    assert site.suggest(DOG, None, "DELETE").status_code == 404


def test_each_direction_has_its_own_and_those_that_are_not_served_stay(own_site, word_model, file):
    site = own_site(word_model(), word_model("de", "en"), word_model("en", "ar"), corrections=file)
    site.suggest(HUND, DOG.upper(), source="de", target="en")
    site.suggest(DOG, "كلب.", target="ar")
    assert [translation(site, target=x) for x in ("de", "ar")] == [HUND, "كلب."]
    own_site(corrections=file).suggest("The cat.", "Die Katze.")
    assert word_model("de", "en").translate([HUND], memory=file) == [DOG.upper()]
    assert word_model().translate([DOG, "The cat."], memory=file) == [HUND, "Die Katze."]


def test_neither_another_server_nor_an_edit_is_overwritten(own_site, file):
    sites = [own_site(corrections=file) for _ in range(2)]
    with file.open("a", encoding="utf-8") as table:
        table.write(f"English,German,{DOG},Falsch.\nen,de,{DOG},{BETTER}\n")
    pairs = [(f"The {'cat ' * n}hears.", f"Nummer {n}.") for n in range(8)]
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(lambda n: sites[n % 2].suggest(*pairs[n]).ok, range(8)))
    assert sorted(pairs_in(file)) == sorted([(DOG, BETTER), *pairs])
    assert translation(sites[0]) == BETTER


def test_a_correction_that_was_answered_outlasts_a_kill(file):
    script = f"""
import asyncio, pathlib, conftest
from seq2rnn.server.corrections import Corrections
directions = conftest.Directions([conftest.word_models()()], needs_memory=True)
corrections = Corrections(pathlib.Path({str(file)!r}), directions, 10**7)
for n in range(10**6):
    asyncio.run(corrections.keep(directions.all[0], f"Dog {{n}}", f"Hund {{n}}"))
    print(n, flush=True)
"""
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    command, variables = [sys.executable, "-c", script], os.environ | {"PYTHONPATH": paths}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=variables) as writer:
        answered = [int(writer.stdout.readline()) for _ in range(30)]
        writer.send_signal(signal.SIGKILL)
        answered += map(int, writer.stdout)
    assert pairs_in(file)[: len(answered)] == [(f"Dog {n}", f"Hund {n}") for n in answered]


def test_only_those_who_may_can_correct(site, own_site, file):
    assert site.request("GET", "frontend/settings").json()["suggestions"] is False
    assert [site.suggest(DOG, BETTER, x).status_code for x in ("POST", "DELETE")] == [403, 403]

    keyless, foreign = own_site(corrections=file), {"Origin": "https://other.example"}
    for origin in (foreign, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
        assert keyless.suggest(DOG, BETTER, headers=origin).status_code == 403
    keyed = own_site(corrections=file, key="sesame")
    assert [keyed.suggest(DOG, BETTER, x).status_code for x in ("POST", "DELETE")] == [403, 403]
    assert not pairs_in(file)
    assert keyed.suggest(DOG, BETTER, headers=foreign, api_key="sesame").ok


@pytest.mark.parametrize(
    ("q", "s", "message"),
    [
        (DOG, "", "`s` is missing"),
        (DOG, " \u200b\n", "`s` is not valid"),
        (DOG, "\ud800", "`s` is not valid"),
        ("", BETTER, "`q` is not valid"),
        ([DOG], BETTER, "`q` is not valid"),
        (DOG, "a" * 5001, "at most 5,000 characters"),
    ],
    ids=range(6),
)
def test_a_bad_correction_is_refused(own_site, file, q, s, message):
    response = own_site(corrections=file).suggest(q, s)
    assert (response.status_code, pairs_in(file)) == (400, [])
    assert message in response.json()["error"]


def test_a_full_file_refuses_more_until_one_is_withdrawn(own_site, file):
    site = own_site(corrections=file, corrections_bytes=120)
    assert site.suggest(DOG, BETTER).ok
    assert site.suggest("The cat.", "Die Katze.").status_code == 507
    assert translation(site, "The cat.") == "Der kater."
    assert site.suggest(DOG, None, "DELETE").ok
    assert site.suggest("The cat.", "Die Katze.").ok


def test_a_correction_that_cannot_be_stored_is_not_used(own_site, file):
    site = own_site(corrections=file)
    with file.open("a", encoding="utf-8") as table:
        table.write("en,de,a row that is cut off\n")
    before = file.read_bytes()
    assert site.suggest(DOG, BETTER).status_code == 500
    assert (translation(site), file.read_bytes()) == (HUND, before)


@pytest.mark.parametrize(
    ("name", "message"), [("pairs.csv", "is not a file of corrections"), ("pairs.xlsx", "endings")]
)
def test_another_file_is_never_replaced(own_site, tmp_path, name, message):
    with (file := tmp_path / name).open("w") as table:
        csv.writer(table).writerows([("en", "de"), ("Dog", "Hund")])
    before = file.read_bytes()
    with pytest.raises(UserError, match=message):
        own_site(corrections=file)
    assert file.read_bytes() == before
