import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

DOG = "The dog."


def test_a_foreign_host_is_refused_unless_it_is_allowed(own_site):
    site = own_site(hosts=["https://MT.example.org/"])

    def status(host):
        return site.request("GET", "", headers={"Host": host}).status_code

    allowed = ["localhost:1", "LOCALHOST.", "127.0.0.1", "[::1]:5000", "mt.example.org:443"]
    foreign = ["example.org", "localhost.example.org", "127.0.0.1.example.org", "[", ""]
    assert set(map(status, allowed)) == {200}
    assert set(map(status, foreign)) == {403}


def test_everything_that_reads_text_needs_the_key(own_site):
    site = own_site(key="sésame")
    for route in ("translate", "detect", "translate_file", "page/translate", "page/translate_file"):
        for key in (None, "", "sesame", ["sésame"], "\ud800"):
            response = site.translate(DOG, route, api_key=key)
            assert (response.status_code, list(response.json())) == (403, ["error"])
    assert site.translate(DOG, api_key="sésame").ok
    assert site.upload("a.txt", DOG, api_key="sésame").ok


def test_other_websites_may_read_answers_only_where_there_is_a_key(site, own_site):
    for server, allowed in [(site, None), (own_site(key="sesame"), "*")]:
        response = server.request("GET", "languages", headers={"Origin": "https://example.org"})
        assert response.headers.get("Access-Control-Allow-Origin") == allowed


@pytest.mark.parametrize(
    ("route", "length", "message"),
    [
        ("/translate", 3_000_000, "The request is over the limit of 2 MB"),
        ("/translate_file", 10**10, "The file is over the limit of 20 MB"),
    ],
)
def test_a_refusal_does_not_wait_for_the_body(site, route, length, message):
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=20)) as connection:
        connection.request("POST", route, headers={"Content-Length": length})
        response = connection.getresponse()
        assert response.status == 400
        assert message in json.load(response)["error"]


def test_a_body_of_no_stated_length_is_counted(site):
    response = site.request("POST", "translate", data=(b"a" * 100_000 for _ in range(21)))
    assert "over the limit of 2 MB" in response.json()["error"]
