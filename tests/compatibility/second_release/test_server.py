"""`serve` takes its options and answers on its routes. It runs on loopback, with no TensorFlow."""

import re
import subprocess

import pytest
import requests

ENGLISH, GERMAN = "The dog sees a ball.", "Der Hund sieht einen Ball."
KEY = "a-long-key"
TO_GERMAN = {"source": "en", "target": "de", "api_key": KEY}
OPTIONS = (
    f"--host 127.0.0.1 --port 0 --api-key {KEY} --allow-host proxy.example "
    "--glossary terms.csv --memory approved.csv --keep SKU-[a-z]+ --with export "
    "--beam 3 --length-penalty 1 --margin 2 --consensus 0 --engine onnx --int8 --threads 1"
)


@pytest.fixture(scope="module")
def address(shared_copy, light_install):
    (shared_copy / "terms.csv").write_text("en,de\nbread,Toast\n")
    (shared_copy / "approved.csv").write_text("en,de\nPage 3,Seite 3\n")
    line = [*light_install, "serve", "export", *OPTIONS.split()]
    with subprocess.Popen(line, cwd=shared_copy, stderr=subprocess.PIPE, encoding="utf-8") as serve:
        try:
            messages = ""
            while not (found := re.search(r"http://127\.0\.0\.1:\d+", messages)):
                message = serve.stderr.readline()
                assert message, messages
                messages += message
            yield found[0]
            serve.terminate()
            assert serve.wait(30) == 143
        finally:
            serve.kill()


@pytest.fixture(scope="module")
def ask(address):
    """Sends a request such as `GET /health`, checks its status and returns the response."""
    with requests.Session() as session:
        session.trust_env = False  # A proxy could not reach loopback.

        def send(line, status=200, **options):
            method, route = line.split()
            response = session.request(method, address + route, timeout=30, **options)
            assert response.status_code == status, response.text
            return response

        yield send


@pytest.mark.parametrize("form", ["json", "data", "params"])
def test_translate(ask, form):
    answer = ask("POST /translate", **{form: {"q": f"{ENGLISH}\n{ENGLISH}", **TO_GERMAN}}).json()
    assert answer["translatedText"] == f"{GERMAN}\n{GERMAN}"


def test_translate_a_list_with_the_glossary_the_memory_and_a_pattern(ask):
    texts = ["The dog wants bread.", "Page 45", "The dog sees SKU-ab."]
    answer = ask("POST /translate", json={"q": texts, **TO_GERMAN}).json()
    term, match, kept = answer["translatedText"]
    assert "Toast" in term
    assert match == "Seite 45"
    assert "SKU-ab" in kept


def test_translate_html(ask):
    fields = {"q": f"<p>{ENGLISH}</p>", "format": "html", **TO_GERMAN}
    assert ask("POST /translate", json=fields).json()["translatedText"] == f"<p>{GERMAN}</p>"


def test_translate_with_detection_and_alternatives(ask):
    fields = {"q": GERMAN, "source": "auto", "target": "en", "alternatives": 2, "api_key": KEY}
    answer = ask("POST /translate", json=fields).json()
    assert answer["translatedText"] == ENGLISH
    assert answer["detectedLanguage"]["language"] == "de"
    assert 1 <= len(answer["alternatives"]) <= 2
    assert all(isinstance(text, str) for text in answer["alternatives"])


def test_detect(ask):
    likeliest, *_ = ask("POST /detect", data={"q": ENGLISH, "api_key": KEY}).json()
    assert likeliest["language"] == "en"
    assert 1 < likeliest["confidence"] <= 100


def test_translate_file(ask, address):
    file = {"file": ("notes.md", f"> {ENGLISH}\n")}
    url = ask("POST /translate_file", data=TO_GERMAN, files=file).json()["translatedFileUrl"]
    assert url.startswith(f"{address}/")
    assert ask(f"GET {url.removeprefix(address)}").content.decode() == f"> {GERMAN}\n"


@pytest.mark.parametrize("route", ["/languages", "/health"])
def test_a_description(ask, assert_as_released, route):
    assert_as_released(f"server{route}", ask(f"GET {route}").json())


def test_settings(ask, assert_as_released):
    settings = ask("GET /frontend/settings").json()
    endings = set(settings.pop("supportedFilesFormat"))
    assert endings >= {".po", ".xlf", ".json", ".srt", ".vtt", ".html", ".md", ".docx", ".txt"}
    assert_as_released("server/frontend/settings", settings)


def test_the_page_under_an_allowed_name(ask):
    page = ask("GET /", headers={"Host": "proxy.example"})
    assert page.headers["Content-Type"].startswith("text/html")


@pytest.mark.parametrize(
    ("line", "options", "status"),
    [
        ("POST /translate", {"json": TO_GERMAN}, 400),
        ("POST /translate", {"json": {**TO_GERMAN, "q": ENGLISH, "target": "fr"}}, 400),
        ("POST /translate", {"json": {**TO_GERMAN, "q": ENGLISH, "api_key": "wrong"}}, 403),
        ("GET /languages", {"headers": {"Host": "other.example"}}, 403),
        ("GET /missing", {}, 404),
        ("GET /translate", {}, 405),
    ],
    ids=["no text", "language", "key", "host", "route", "method"],
)
def test_an_error(ask, line, options, status):
    assert isinstance(ask(line, status, **options).json()["error"], str)
