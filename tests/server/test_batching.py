from concurrent.futures import ThreadPoolExecutor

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


@pytest.mark.parametrize("count", [6, 500])
def test_a_list_uses_every_thread_and_keeps_its_order(own_site, callers, until, count):
    site = own_site(threads=3)
    long = hold(site, callers, [f"The dog sees {n}." for n in range(count)])
    until(lambda: len(site.backend.batches) == 3)
    site.backend.free.set()
    assert long.result().json()["translatedText"] == [f"Der köter sieht {n}." for n in range(count)]


def test_a_forced_stop_answers_the_running_requests(own_site, callers):
    site = own_site()
    answer = hold(site, callers)
    site.server.should_exit = site.server.force_exit = True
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


def test_a_failure_spares_its_batch_and_keeps_its_text_out_of_the_log(
    own_site, callers, until, printed
):
    site = own_site()
    hold(site, callers)
    bad, good = (callers.submit(site.translate, text) for text in ("The boom.", DOG))
    until(lambda: site.service.requests.used == 3)
    site.backend.free.set()
    assert good.result().json() == {"translatedText": HUND}
    assert (bad.result().status_code, list(bad.result().json())) == (500, ["error"])
    log = printed.readouterr().err
    assert "RuntimeError" in log
    assert "boom" not in log + bad.result().text
