import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from seq2rnn.server.batching import BATCH_CHARACTERS

DOG, HUND = "The dog sees the cat.", "Der köter sieht der kater."


@pytest.fixture
def callers():
    with ThreadPoolExecutor(33) as pool:
        yield pool


def hold(site, callers, text=DOG):
    """Sends a request, and returns once the model is stuck in its first batch."""
    site.backend.free.clear()
    answer = callers.submit(site.translate, text)
    assert site.backend.busy.wait(20)
    return answer


def test_requests_that_wait_together_share_a_batch(own_site, callers, until, word_model):
    site = own_site()
    texts = [f"The dog sees {n} {'the cat ' * (n % 4)}bird." for n in range(32)]
    hold(site, callers)
    answers = [callers.submit(site.translate, text) for text in texts]
    until(lambda: site.service.requests.used == 33)
    site.backend.free.set()
    assert [x.result().json()["translatedText"] for x in answers] == word_model().translate(texts)
    assert list(map(len, site.backend.batches)) == [1, 32]


@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_short_request_overtakes_a_long_one(own_site, callers, until, separator):
    site = own_site()
    count = 4 * BATCH_CHARACTERS // len(DOG)
    long = hold(site, callers, separator.join([DOG] * count))
    short = callers.submit(site.translate, "The bird.")
    until(lambda: site.service.requests.used == 2)
    site.backend.free.set()
    assert short.result().json()["translatedText"] == "Der vogel."
    assert long.result().json()["translatedText"] == separator.join([HUND] * count)
    assert site.backend.batches[1] == ["The bird."]


@pytest.mark.parametrize("route", ["translate", "page/translate"])
@pytest.mark.parametrize("separator", ["\n", " "])
@pytest.mark.parametrize("layout", ["@ {n, plural, other {# 1}}", "{n, plural, other {@}}"])
def test_a_plural_makes_no_giant_batch(own_site, route, separator, layout):
    site = own_site()
    count = 3 * BATCH_CHARACTERS // len(DOG)
    answer = site.translate(layout.replace("@", separator.join([DOG] * count)), route)
    assert answer.text.count("köter") == count
    assert max(len(" ".join(x)) for x in site.backend.batches) < BATCH_CHARACTERS + 2 * len(DOG)
    if route == "translate":
        assert answer.json()["translatedText"] == layout.replace(
            "@", separator.join([HUND] * count)
        )


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("translate", {}),
        ("translate", {"source": "auto", "alternatives": 2}),
        ("translate", {"format": "html"}),
        ("page/translate", {}),
    ],
)
def test_a_text_is_given_up_when_its_client_leaves(own_site, until, route, fields):
    site = own_site()
    site.backend.free.clear()
    body = urlencode({"q": f"{DOG} " * 300, "source": "en", "target": "de"} | fields)
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        connection.request("POST", f"/{route}", body)
        assert site.backend.busy.wait(20)
    until(lambda: not site.service.requests.used)
    site.backend.free.set()
    assert site.translate("The bird.").ok
    assert site.backend.batches[1:] == [["The bird."]]


@pytest.mark.parametrize("count", [6, 500])
def test_a_list_uses_every_thread_and_keeps_its_order(own_site, callers, until, count):
    site = own_site(threads=3)
    long = hold(site, callers, [f"The dog sees {n}." for n in range(count)])
    until(lambda: len(site.backend.batches) == 3)
    site.backend.free.set()
    assert long.result().json()["translatedText"] == [f"Der köter sieht {n}." for n in range(count)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_second_signal_does_not_wait_for_the_running_requests(own_site, callers, number):
    site = own_site()
    answer = hold(site, callers)
    for _ in range(2):
        site.server.handle_exit(number, None)
    assert answer.result().json() == {"error": "The server was stopped."}


def test_a_full_queue_refuses_at_once_and_recovers(own_site, callers):
    site = own_site(requests=1)
    first = hold(site, callers)
    refused = site.translate(DOG)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert "limit of 1 requests" in refused.json()["error"]
    assert site.request("GET", "health").ok
    site.backend.free.set()
    assert first.result().ok
    assert site.translate(DOG).ok


class Panic(BaseException):
    """Like what a library in Rust raises."""


@pytest.mark.parametrize("failure", [RuntimeError, Panic, SystemExit, StopIteration])
def test_a_failure_spares_its_batch_and_keeps_its_text_out_of_the_log(
    own_site, callers, until, printed, failure
):
    site = own_site()
    site.backend.failure = failure
    hold(site, callers)
    bad, good = (callers.submit(site.translate, text) for text in ("The boom.", DOG))
    until(lambda: site.service.requests.used == 3)
    site.backend.free.set()
    assert good.result().json() == {"translatedText": HUND}
    assert (bad.result().status_code, list(bad.result().json())) == (500, ["error"])
    log = printed.readouterr().err
    assert failure.__name__ in log
    assert "boom" not in log + bad.result().text


@pytest.mark.parametrize("failure", [Panic, SystemExit, StopIteration])
def test_a_failure_outside_a_batch_gets_an_answer_too(site, monkeypatch, failure):
    def fail(*_, **__):
        raise failure

    monkeypatch.setattr("seq2rnn.text.pipeline.Pipeline.encode_line", fail)
    monkeypatch.setattr("seq2rnn.inference.documents.translate_units", fail)
    answers = [site.translate(DOG * 100), site.translate(DOG, "page/translate")]
    for answer in [*answers, site.upload("a.txt", DOG)]:
        assert (answer.status_code, list(answer.json())) == (500, ["error"])
