import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import polib
import pytest
import requests
from urllib3 import encode_multipart_formdata

DOG, HUND = "The dog sees the cat.", "Der köter sieht der kater."
LONG = "".join(f"The dog sees {n} and the {'cat' * (n % 9)}.\n" for n in range(1000))


def download(response):
    return requests.get(response.json()["translatedFileUrl"], timeout=20)


def test_a_text_file_comes_back(site):
    response = site.upload("notes.txt", f"{DOG}\n\n{DOG}\n")
    assert list(response.json()) == ["translatedFileUrl"]
    assert download(response).content.decode() == f"{HUND}\n\n{HUND}\n"


def test_the_source_may_be_left_open_if_only_one_leads_to_the_target(site):
    assert download(site.upload("notes.txt", DOG, source="auto")).content.decode() == HUND


def test_a_template_comes_back_as_a_catalogue_with_the_memory_applied(own_site):
    site = own_site(memory={"Open": "Öffnen"})
    result = download(
        site.upload("app.POT", f'msgid "{DOG}"\nmsgstr ""\n\nmsgid "Open"\nmsgstr ""')
    )
    assert [entry.msgstr for entry in polib.pofile(result.content.decode())] == [HUND, "Öffnen"]
    assert result.headers["Content-Disposition"] == 'attachment; filename="app.de.po"'


def test_a_page_is_saved_and_never_shown_whatever_its_name(site):
    result = download(site.upload("../..\\<b>ü#?.html", f"<p>{DOG}</p>"))
    assert HUND in result.content.decode()
    assert result.headers["Content-Type"] == "application/octet-stream"
    assert result.headers["Content-Disposition"].endswith("''_b_%C3%BC%23_.de.html")


@pytest.mark.parametrize(
    ("name", "content", "fields", "message"),
    [
        ("scan.pdf", "%PDF", {}, "'scan.pdf' is in the format PDF"),
        ("scan.txt", "%PDF-1.7", {}, "scan.txt is in the format PDF"),
        ("notes.abc", DOG, {}, "'notes.abc' is of a kind"),
        ("letter.docx", "not a zip", {}, "letter.docx"),
        ("notes.txt", b"K\xf6ter", {}, "notes.txt has letters"),
        ("notes.txt", DOG, {"encoding": "rot13"}, "is not in 'rot13'"),
        ("app.json", "{", {}, "app.json, line 1"),
        ("app.po", 'msgid ""\nmsgstr "Language: fr"', {}, "other languages"),
        ("notes.txt", "a" * 100_001, {}, "limit"),
        ("notes.txt", DOG, {"target": "fr"}, "does not translate 'en' to 'fr'"),
        ("notes.txt", DOG, {"source": "auto", "target": "fr"}, "does not translate"),
        (None, DOG, {}, "`file` is not valid"),
    ],
    ids=range(12),
)
def test_a_bad_file_gets_a_clear_error_and_leaves_nothing(site, name, content, fields, message):
    before = set(site.service.folder.iterdir())
    response = site.upload(name, content, **fields)
    assert response.status_code == 400
    assert message in response.json()["error"]
    assert str(site.service.folder) not in response.text
    assert "--" not in response.text
    assert set(site.service.folder.iterdir()) == before


@pytest.mark.parametrize(
    ("name", "content", "source", "correction", "expected"),
    [
        (
            "a.html",
            '<p>The cat. The <a href="1">dog</a> maybe sees <a href="2">the cat</a>.</p>',
            'The <a>dog</a> maybe sees <a id="2">the cat</a>.',
            '<a id="2">Die Katze</a> sieht der <a>Hund</a> & Co.',
            '<p>Der kater. <a href="2">Die Katze</a> sieht der <a href="1">Hund</a> &amp; Co.</p>',
        ),
        (
            "a.md",
            "The `x` maybe sees the `y`.",
            "The {0} maybe sees the {1}.",
            "{1} wird von {0} gesehen.",
            "`y` wird von `x` gesehen.",
        ),
        (
            "a.html",
            "<p>The dog<sup>7</sup> maybe sees.</p>",
            "The dog<sup>1</sup> maybe sees.",
            "Es sieht der Hund<sup>1</sup>.",
            "<p>Es sieht der Hund<sup>7</sup>.</p>",
        ),
        (
            "a.json",
            '{"a": "The %s maybe sees.\\nThe cat."}',
            "The %s maybe sees.",
            'Es sieht "%s".',
            '{"a": "Es sieht \\"%s\\".\\nDer kater."}',
        ),
    ],
    ids=["links", "code", "note", "message"],
)
def test_a_documents_doubtful_sentence_can_be_corrected_with_its_markup(
    site, name, content, source, correction, expected
):
    def send(*pairs):
        route = "page/translate_file"
        return site.upload(name, content, route, corrections=json.dumps(pairs)).json()

    assert ["".join(sentence["source"]) for sentence in send()["sentences"]] == [source]
    answer = send([source, correction])
    assert site.request("GET", answer["address"]).content.decode() == expected
    assert answer["sentences"] == []
    assert send()["sentences"]  # What one browser keeps is for nobody else.


def test_files_expire(own_site, until):
    site = own_site(download_seconds=0.01)
    response = site.upload("notes.txt", DOG)
    until(lambda: not any(site.service.folder.iterdir()))
    assert download(response).status_code == 404


def test_deleting_the_temporary_folder_loses_only_what_was_in_it(own_site):
    site = own_site()
    before = site.upload("notes.txt", DOG)
    shutil.rmtree(site.service.folder)
    assert download(before).status_code == 404
    assert download(site.upload("notes.txt", DOG)).content.decode() == HUND

    site.backend.free.clear()
    site.backend.busy.clear()
    with ThreadPoolExecutor() as callers:
        running = callers.submit(site.upload, "notes.txt", DOG)
        assert site.backend.busy.wait(20)
        shutil.rmtree(site.service.folder)
        site.backend.free.set()
    assert running.result().json() == {"error": "The server could not store the file. Try again."}


def test_a_file_that_is_finished_while_the_server_stops_can_be_fetched(own_site, until):
    site = own_site(grace_seconds=60)
    site.backend.free.clear()
    with ThreadPoolExecutor() as callers:
        running = callers.submit(site.upload, "notes.txt", DOG)
        assert site.backend.busy.wait(20)
        site.server.should_exit = True
        until(lambda: site.service.is_stopping)
        assert site.upload("late.txt", DOG).status_code == 503
        site.backend.free.set()
    assert download(running.result()).content.decode() == HUND
    until(lambda: not site.thread.is_alive())
    assert not any(site.service.folder.iterdir())


def test_sizes_are_limited_and_the_oldest_file_makes_room(own_site):
    site = own_site(file_bytes=len(DOG), download_bytes=70)
    assert "over the limit" in site.upload("notes.txt", f"{DOG}\n").json()["error"]
    responses = [site.upload("notes.txt", DOG) for _ in range(3)]
    assert [download(response).status_code for response in responses] == [404, 200, 200]


def test_a_document_holds_up_neither_texts_nor_refusals(own_site, until):
    site = own_site(documents=1)
    site.backend.free.clear()
    with ThreadPoolExecutor() as callers:
        document = callers.submit(site.upload, "long.txt", LONG)
        assert site.backend.busy.wait(20)
        assert site.upload("notes.txt", DOG).status_code == 429
        short = callers.submit(site.translate, "The bird.")
        until(lambda: site.service.requests.used)
        site.backend.free.set()
    assert short.result().ok
    assert document.result().ok
    assert "bird" in " ".join(site.backend.batches[1])


def test_a_document_is_given_up_when_its_client_leaves(own_site, until):
    site = own_site()
    site.backend.free.clear()
    body, kind = encode_multipart_formdata(
        {"source": "en", "target": "de", "file": ("a.txt", LONG)}
    )
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        connection.request("POST", "/translate_file", body, {"Content-Type": kind})
        assert site.backend.busy.wait(20)
    until(lambda: not site.service.documents.used)
    site.backend.free.set()
    assert site.translate("The bird.").ok
    assert site.backend.batches[1:] == [["The bird."]]
    assert not any(site.service.folder.iterdir())
