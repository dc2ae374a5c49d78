"""Clients of LibreTranslate, unchanged. Each is given the test's own address."""

import pytest
from deep_translator import LibreTranslator
from libretranslatepy import LibreTranslateAPI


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


def test_weblate_can_save_a_server_that_lacks_english_to_german(own_site, word_model):
    site = own_site(word_model("de", "ar"))
    assert site.translate(["test"]).json() == {"translatedText": ["test"]}
    assert site.translate(["The dog."]).status_code == 400
