import pytest

DOG, HUND = "The dog sees the cat.", "Der köter sieht der kater."
BIRD, VOGEL = "The bird hears the dog.", "Der vogel hört der köter."
FIELDS = {"q": DOG, "source": "en", "target": "de"}


@pytest.mark.parametrize(
    "way",
    [
        {"json": FIELDS},
        {"json": FIELDS | {"format": None, "alternatives": None, "api_key": "", "other": 1}},
        {"data": FIELDS},
        {"params": FIELDS},
        {"files": {name: (None, value) for name, value in FIELDS.items()}},
        {"params": {"source": "en", "target": "ar"}, "json": {"q": DOG, "target": "de"}},
        {"data": f'{{"q": "{DOG}", "source": "English", "target": "de_AT"}}'},
    ],
)
def test_fields_come_as_json_as_a_form_or_in_the_query(site, way):
    assert site.request("POST", "translate", **way).json() == {"translatedText": HUND}


def test_the_answer_has_the_shape_of_the_question(site):
    for q, expected in [([DOG, "", BIRD], [HUND, "", VOGEL]), ([DOG], [HUND]), ([], []), ("", "")]:
        assert site.translate(q).json() == {"translatedText": expected}
    repeated = site.request("POST", "translate", data=FIELDS | {"q": [DOG, BIRD]})
    assert repeated.json() == {"translatedText": [HUND, VOGEL]}


def test_lines_and_their_layout_are_kept(site):
    text = "\n  - {} {}\r\n \n{}\t12\n"
    answer = site.translate(text.format(DOG, BIRD, DOG)).json()
    assert answer["translatedText"] == text.format(HUND, VOGEL, HUND)


@pytest.mark.parametrize(
    "layout",
    [
        "@\n@\r\n{n, plural, one {# @} other {# @}}\n\n@",
        "@\n@ {n, plural,\n  one {@}\n  other {# @\n@}\n} @\n@",
        "{g, select,\n a {{n, plural,\n one {@}\n other {@}}}\n other {@}}\n{m, plural, other {@}}",
        "@\n{n, plural, one {@\n@",
    ],
)
def test_lines_stay_lines_around_and_inside_a_plural(site, layout):
    answer = site.translate(layout.replace("@", "the dog")).json()
    assert answer["translatedText"].lower() == layout.replace("@", "der köter")


def test_the_memory_is_asked_before_a_text_is_cut(own_site):
    site = own_site(memory={f"{DOG}\n{BIRD}": "Eins.\nZwei.", DOG: "Drei."})
    answer = site.translate([f"{DOG}\n{BIRD}", f"{BIRD}\n{DOG}"]).json()
    assert answer["translatedText"] == ["Eins.\nZwei.", f"{VOGEL}\nDrei."]


def test_alternatives_differ_from_the_translation(site):
    others = [HUND.replace(".", " ja."), HUND.replace(".", " doch.")]
    assert site.translate(DOG, alternatives=2).json()["alternatives"] == others
    assert site.translate([DOG, "12"], alternatives="2").json() == {
        "translatedText": [HUND, "12"],
        "alternatives": [others, []],
    }


def test_html_keeps_its_markup_and_its_code(site):
    page = '<p class="dog">The <b>{}</b> {}.</p><script>the("dog")</script>'
    answer = site.translate(page.format("dog", "sees"), format="html").json()
    assert answer["translatedText"] == page.replace("The", "Der").format("köter", "sieht")


def test_auto_finds_each_texts_language(site):
    answer = site.translate([DOG, VOGEL], source="auto").json()
    assert answer["translatedText"] == [HUND, VOGEL]
    assert answer["detectedLanguage"] == [{"language": x, "confidence": 100} for x in ("en", "de")]
    answer = site.translate(HUND, source="auto", target="en").json()
    assert (answer["translatedText"], answer["detectedLanguage"]["language"]) == (DOG, "de")


def test_auto_leaves_a_text_in_a_target_that_no_model_reads(own_site):
    site = own_site()
    answer = site.translate([DOG, VOGEL], source="auto").json()
    assert answer["translatedText"] == [HUND, VOGEL]
    assert [x["language"] for x in answer["detectedLanguage"]] == ["en", "de"]
    assert site.request("POST", "detect", data={"q": VOGEL}).json()[0]["language"] == "de"


@pytest.mark.parametrize(
    ("text", "language", "least", "most"),
    [
        (f"<p class='the'>{HUND}</p>", "de", 100, 100),
        ("The zebra", "en", 50, 75),
        ("Vogelkater", "de", 10, 50),
        ("12", "en", 0, 0),
    ],
)
def test_detection_goes_by_known_words_and_spelling(site, text, language, least, most):
    best, _ = site.request("POST", "detect", data={"q": text}).json()
    assert best["language"] == language
    assert least <= best["confidence"] <= most


def test_the_server_describes_itself(site):
    english, german = {"code": "en", "name": "English"}, {"code": "de", "name": "German"}
    assert site.request("GET", "languages").json() == [
        english | {"targets": ["de", "ar"]},
        german | {"targets": ["en"]},
        {"code": "ar", "name": "Arabic", "targets": []},
    ]
    assert site.request("GET", "health").json() == {"status": "ok"}
    settings = site.request("GET", "frontend/settings").json()
    assert {".txt", ".po", ".docx"} <= set(settings.pop("supportedFilesFormat"))
    assert settings == {
        "suggestions": False,
        "fileSizeLimit": 20_000_000,
        "charLimit": 100_000,
        "apiKeys": False,
        "keyRequired": False,
        "filesTranslation": True,
        "language": {"source": english, "target": german},
    }


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ({}, "`q` is missing"),
        ({"json": FIELDS | {"q": 5}}, "`q` is not valid"),
        ({"json": FIELDS | {"q": [DOG, None]}}, "`q` is not valid"),
        ({"json": FIELDS | {"q": "\ud800"}}, "`q`"),
        ({"json": FIELDS | {"q": "a" * 100_001}}, "the limit is 100,000"),
        ({"json": FIELDS | {"q": [""] * 2001}}, "the limit is 2,000"),
        ({"data": FIELDS | {"q": [""] * 3000}}, "over 2,000 texts"),
        ({"json": FIELDS | {"source": ""}}, "`source` is missing"),
        ({"json": FIELDS | {"target": ["de"]}}, "`target` is not valid"),
        ({"json": FIELDS | {"target": "x" * 99}}, "`target` is not valid"),
        ({"json": FIELDS | {"target": "fr"}}, "It translates en to de, de to en, en to ar."),
        ({"json": FIELDS | {"source": "auto", "target": "x-\x1b"}}, r"'auto' to 'x-\x1b'"),
        ({"json": FIELDS | {"format": "pdf"}}, "text or html"),
        ({"json": FIELDS | {"alternatives": 11}}, "from 0 to 10"),
        ({"json": [DOG]}, "not a JSON object"),
        ({"data": '{"q": ' + "[" * 100_000}, "not a JSON object"),
        ({"data": "q=K%F6ter"}, "not in UTF-8"),
        ({"data": "x", "headers": {"Content-Type": "multipart/form-data"}}, "boundary"),
        ({"data": "x", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, "Invalid"),
    ],
)
def test_a_bad_request_gets_a_clear_error(site, way, message):
    response = site.request("POST", "translate", **way)
    assert response.status_code == 400
    assert message in response.json()["error"]


@pytest.mark.parametrize(
    ("route", "status"), [("translate", 405), ("docs", 404), ("page/app.py", 404)]
)
def test_other_addresses_fail_in_the_same_form(site, route, status):
    response = site.request("GET", route)
    assert (response.status_code, list(response.json())) == (status, ["error"])
