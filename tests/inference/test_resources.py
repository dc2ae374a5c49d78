import re

import pytest

from seq2rnn.errors import UserError
from seq2rnn.inference.resources import read_resources
from seq2rnn.text.profile import TextProfile

PROFILE = TextProfile(source_language="en", target_language="de", literals=["numbers"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.tsv", "page\tSeite\ndraft\tEntwurf\n"),
        ("terms.tsv", "en\tde\npage\tSeite\ndraft\tEntwurf\n"),
        ("terms.csv", "page,Seite\ndraft,Entwurf\n"),
        ("terms.csv", "Term,Translation\npage,Seite\ndraft,Entwurf\n"),
        ("terms.csv", "Target term,Source term\nSeite,page\nEntwurf,draft\n"),
        ("terms.csv", "source,Quelle\npage,Seite\ndraft,Entwurf\n"),
        ("terms.tsv", "ID\tKennung\npage\tSeite\ndraft\tEntwurf\n"),
        ("terms.csv", "\ufeffGerman;English\r\nSeite;page\r\nEntwurf;draft\r\n;site\r\n"),
        ("terms.jsonl", '{"en": "page", "de": "Seite"}\n{"en": "draft", "de": "Entwurf"}\n'),
    ],
)
def test_a_glossary_is_any_file_with_two_columns(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    found = read_resources(PROFILE, tmp_path / name).find_terms(
        "en English page draft site", [], bool
    )
    assert [match.span.text for match in found] == ["Seite", "Entwurf"]


@pytest.mark.parametrize("header", ["en,fr", "French,Italian"])
def test_a_glossary_for_other_languages_is_refused_with_advice_that_applies(tmp_path, header):
    (tmp_path / "terms.csv").write_text(f"{header}\npage,page\ndraft,brouillon\n")
    with pytest.raises(UserError, match=r"after the two languages\. If .* such a header above it"):
        read_resources(PROFILE, tmp_path / "terms.csv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"keep": "a("}, r"'a\(', is not a regular expression"),
        ({"keep": ["a", "b*"]}, "matches the empty text"),
        ({"keep": 7}, "is not a regular expression"),
        ({"glossary": "absent.tsv"}, "absent.tsv does not exist"),
        ({"glossary": 7}, "must be a file, a dict or a list of pairs"),
        ({"glossary": {"a" * 201: "b"}}, "limit of 200 characters"),
        ({"memory": ["a"]}, "must be a file, a dict or a list of pairs"),
    ],
)
def test_a_mistake_is_explained(arguments, message):
    with pytest.raises(UserError, match=message):
        read_resources(PROFILE, **arguments)


def test_a_model_without_slots_takes_only_a_memory():
    assert read_resources(TextProfile(), memory={"a": "b"}).look_up("a") == "b"
    with pytest.raises(UserError, match="copy_literals"):
        read_resources(TextProfile(), keep="a")


@pytest.mark.parametrize(
    ("keep", "kept"),
    [
        (re.compile(r"sku\w+", re.IGNORECASE | re.ASCII), "SKU12"),
        ("%{s}", "%{s}"),
        (r"\${id}", "${id}"),
        (r"\p{Lu}{3}\d{1,}", "SKU12"),
    ],
)
def test_a_pattern_means_what_it_means_to_python(keep, kept):
    [match] = read_resources(PROFILE, keep=keep).find_spans("订购SKU12并 %{s} ${id}", [])
    assert match.span.text == kept


def test_a_pattern_that_would_never_finish_is_stopped(monkeypatch):
    monkeypatch.setattr("seq2rnn.text.finder.MAX_SECONDS_PER_MATCH", 0.01)
    with pytest.raises(UserError, match="took over"):
        read_resources(PROFILE, keep="(a|aa)+$").find_spans("a" * 99 + "b", [])
