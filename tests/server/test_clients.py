"""Clients of LibreTranslate, unchanged or as they behave. Each gets the test's own address."""

import pytest
from deep_translator import LibreTranslator
from libretranslatepy import LibreTranslateAPI

from seq2rnn.server.languages import name_languages


@pytest.mark.parametrize("key", [None, "sesame"])
def test_libretranslatepy(own_site, key):
    client = LibreTranslateAPI(own_site(key=key).url, key)
    assert client.translate("The dog hears.", "en", "de") == "Der köter hört."
    assert client.detect("The dog hears.") == [{"language": "en", "confidence": 100}]
    assert [language["code"] for language in client.languages()] == ["en", "de"]


@pytest.mark.parametrize("source", ["de", "auto"])
def test_deep_translator(site, source):
    client = LibreTranslator(source=source, target="en", api_key="unused", custom_url=site.url)
    assert client.translate("Der köter hört.") == "The dog hears."
    assert client.translate_batch(["Der kater.", "Der vogel."]) == ["The cat.", "The bird."]


def test_weblates_lists_get_their_placeholders_back(site):
    texts = [f"The [X{n}X] sees the dog [X{n + 20}X]." for n in range(20)]
    expected = [f"Der [X{n}X] sieht der köter [X{n + 20}X]." for n in range(20)]
    assert site.translate(texts, api_key="").json() == {"translatedText": expected}


def weblate_finds(code, listed):
    """It tries its own code, and then ever shorter ones."""
    subtags = code.split("_")
    return any("-".join(subtags[:n]) in listed for n in range(1, len(subtags) + 1))


@pytest.mark.parametrize(
    "code", ["nb_NO", "tl", "kmr", "tw", "cnr", "sr_Latn", "zh_Hans", "pt_BR", "pt_BR@formal"]
)
def test_weblate_finds_a_language_under_its_own_code(code):
    assert weblate_finds(code, [name_languages([code])[code].code])


def test_weblate_gets_no_simplified_chinese_for_traditional():
    assert not weblate_finds("zh_Hant", [name_languages(["zh_CN"])["zh_CN"].code])


def test_mastodon_and_discourse_add_a_slash_of_their_own(site):
    assert site.request("GET", "/languages").json()[0]["targets"] == ["de", "ar"]
    assert site.request("POST", "/detect", data={"q": "The dog."}).json()[0]["language"] == "en"
    answer = site.translate(["<p>The dog.</p>"], "/translate", source="AUTO", format="html")
    assert answer.json()["translatedText"] == ["<p>Der köter.</p>"]


def test_dialect_accepts_the_server_and_learns_that_it_needs_a_key(own_site):
    site = own_site(key="sesame")
    assert site.request("GET", "spec").json()["info"]["title"] == "LibreTranslate"
    settings = site.request("GET", "frontend/settings").json()
    assert (settings["apiKeys"], settings["keyRequired"]) == (True, True)
    assert [site.translate("The dog.", api_key=x).json()["error"] for x in ("", "wrong")] == [
        "Please contact the server operator to obtain an API key",
        "Invalid API key",
    ]


def test_weblate_can_save_a_server_that_lacks_english_to_german(own_site, word_model):
    site = own_site(word_model("de", "ar"))
    assert site.translate(["test"]).json() == {"translatedText": ["test"]}
    assert site.translate(["The dog."]).status_code == 400
