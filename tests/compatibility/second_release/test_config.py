"""The second release's config keys load, and the corpus formats that it added are read."""

import json
from pathlib import Path

import pandas as pd
import pytest

PAIR = "The dog sleeps.\tDer Hund schläft.\n"
PO = """msgid ""
msgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"

msgid "The dog sleeps."
msgstr "Der Hund schläft."
"""
SGML = '<{0} setid="a"><doc docid="1"><seg id="1">{1}</seg></doc></{0}>\n'
FILES = {
    "aligner.txt": "The dog sleeps. ||| Der Hund schläft.\n",
    "objects.json": '[{"translation": {"en": "The dog sleeps.", "de": "Der Hund schläft."}}]',
    "pairs.json": '[["The dog sleeps.", "Der Hund schläft."]]',
    "one.xlf": """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" datatype="plaintext" source-language="en" target-language="de"><body>
<trans-unit id="1"><source>The dog sleeps.</source><target>Der Hund schläft.</target></trans-unit>
<trans-unit id="2"><source>The cat runs.</source></trans-unit>
</body></file></xliff>""",
    "two.xliff": """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0"
srcLang="en" trgLang="de"><file id="a"><unit id="1"><segment state="final">
<source>The dog sleeps.</source><target>Der Hund schläft.</target>
</segment></unit></file></xliff>""",
    "terms.tbx": """<martif type="TBX" xml:lang="en"><text><body><termEntry id="1">
<langSet xml:lang="en"><tig><term>The dog sleeps.</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Der Hund schläft.</term></tig></langSet>
</termEntry></body></text></martif>""",
    "wmt.xml": """<dataset id="test"><doc id="1" origlang="en">
<src lang="en"><p><seg id="1">The dog sleeps.</seg></p></src>
<ref lang="de" translator="A"><p><seg id="1">Der Hund schläft.</seg></p></ref>
</doc></dataset>""",
    "source.sgm": SGML.format("srcset", "The dog sleeps."),
    "target.sgm": SGML.format("refset", "Der Hund schläft."),
    "locale/de/messages.po": PO,
    "books/one.en": "The dog sleeps.\n",
    "books/one.de": "Der Hund schläft.\n",
    "french.tsv": "The dog runs.\tLe chien court.\nThe cat runs.\tLe chat court.\n"
    "The bird sings.\tL'oiseau chante.\nThe child sleeps.\tL'enfant dort.\n",
}
NEW_KEYS = {
    "data": {
        "source_language": "en",
        "target_language": "de",
        "train": [
            "text/pairs.tsv",
            {"path": "french.tsv", "source_language": "en", "target_language": "fr"},
        ],
        "dictionary": [{"path": "text/words.tsv", "columns": [1, 2]}],
        "monolingual": {
            "source": {"path": "text/only.en", "encoding": "utf-8"},
            "target": ["text/only.de"],
        },
        "both_directions": True,
    },
    "search": {"length_penalty": 1.5, "consensus": 24},
}


@pytest.fixture(autouse=True)
def files(fresh_copy):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def dump_as_test_split(command, part):
    languages = {"source_language": "en", "target_language": "de"}
    data = {**languages, "train": "text/words.tsv", "dev": "text/words.tsv", "test": part}
    Path("part.yaml").write_text(json.dumps({"data": data}))
    return command("data part.yaml --dump test")


def stored_pairs(split):
    sides = (Path("run", split, name) for name in ("source.txt", "reference.txt"))
    lines = (side.read_text(encoding="utf-8").splitlines() for side in sides)
    return ["\t".join(pair) for pair in zip(*lines, strict=True)]


def test_a_config_with_every_new_key_loads(command):
    Path("new.yaml").write_text(json.dumps(NEW_KEYS))
    assert command("data new.yaml --dump dev").splitlines() == stored_pairs("dev")


@pytest.mark.parametrize("split", ["dev", "test"])
def test_the_stored_config_carves_the_stored_splits(command, split):
    assert command(f"data run/config.yaml --dump {split}").splitlines() == stored_pairs(split)


@pytest.mark.parametrize(
    "part",
    [
        "aligner.txt",
        "objects.json",
        "pairs.json",
        "one.xlf",
        "two.xliff",
        "terms.tbx",
        "wmt.xml",
        {"source": "source.sgm", "target": "target.sgm"},
        "locale/**/*.po",
        "books/",
        {"source": "books/*.en", "target": "books/*.de"},
    ],
    ids=str,
)
def test_a_corpus_is_read(command, part):
    assert dump_as_test_split(command, part) == PAIR


def test_parquet_is_read(command):
    pytest.importorskip("pyarrow")
    pd.DataFrame({"en": ["The dog sleeps."], "de": ["Der Hund schläft."]}).to_parquet("a.parquet")
    assert dump_as_test_split(command, "a.parquet") == PAIR
