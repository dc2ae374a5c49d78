import csv
import io
import json

import openpyxl
import pandas as pd
import pytest

from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.directions import load_directions
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.parts import read_entries, read_pairs
from seq2rnn.files.corpora.references import read_test_set
from seq2rnn.tasks.registry import TASKS

HEADER = ["source_language", "target_language", "source", "reference"]
ROWS = [
    ["de", "en", "Guten Tag.", "Good day."],
    ["en", "de", "How can I help?", "Wie kann ich helfen?"],
    ["en", "fr", "One moment.", "Un instant."],
    ["de", "en", "Es ist kaputt.", "It is broken."],
]
PAIRS = [
    ("Good day.", "Guten Tag."),
    ("How can I help?", "Wie kann ich helfen?"),
    ("It is broken.", "Es ist kaputt."),
]
SWAPPED = [pair[::-1] for pair in PAIRS]

pytestmark = pytest.mark.filterwarnings("ignore:.*rows are in other languages")


def table(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
WRITERS = {
    "csv": lambda: table(HEADER, *ROWS),
    "tsv": lambda: table(HEADER, *ROWS, separator="\t"),
    "xlsx": lambda: workbook([["Chats"], HEADER, *ROWS]),
    "parquet": lambda: pd.DataFrame(RECORDS).to_parquet(),
    "json": lambda: json.dumps(RECORDS, sort_keys=True),
    "jsonl": lambda: "\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("ending", WRITERS)
@pytest.mark.parametrize("columns", [None, ("source", "reference"), ("reference", "source")])
def test_rows_are_turned_round_or_left_out_in_every_format(read, printed, ending, columns):
    name, content = f"a.{ending}", WRITERS[ending]()
    assert read(name, content, columns=columns) == PAIRS
    messages = printed.readouterr().err
    turned = 1 if columns == ("reference", "source") else 2
    assert f"{turned} of 4 rows are turned round to be en to de" in messages
    assert "1 of 4 rows are in other languages, and are left out: 'en' with 'fr' (1)" in messages
    assert read(name, content, ("de", "en"), columns=columns) == SWAPPED
    assert read(name, content, ("fr", "en"), columns=columns) == [("Un instant.", "One moment.")]
    with pytest.raises(UserError, match=r"no row is in en and es.*'de' with 'en' \(3\)"):
        read(name, content, ("en", "es"), columns=columns)


@pytest.mark.parametrize("pairs", [pd.DataFrame(RECORDS), ROWS])
def test_pairs_in_memory_may_have_language_columns(pairs):
    assert list(read_pairs(Part(pairs=pairs), ("en", "de"))) == PAIRS


@pytest.mark.parametrize(
    "header",
    [
        "src_lang,tgt_lang,src,tgt",
        "sourceLang,targetLang,sourceText,targetText",
        "SRCLANG,TRGLANG,SRC,REF",
        "Source Language,Target Language,Source Text,Translation",
        "from,to,text,translation",
        "from_locale,to_locale,original,translated",
        "source,target,source_text,target_text",
        "source_language_code,target_language_code,input,output",
        "lang1,lang2,sentence1,sentence2",
        "language,translation_language,text,translation",
    ],
)
def test_the_columns_are_found_under_usual_labels_in_any_order(read, header):
    rows = [header.split(","), *ROWS]
    assert read("a.csv", table(*rows)) == PAIRS
    assert read("a.csv", table(*(row[::-1] for row in rows))) == PAIRS


def test_nested_keys_may_give_the_languages(read):
    records = [
        {"source": {"lang": row[0], "text": row[2]}, "target": {"lang": row[1], "text": row[3]}}
        for row in ROWS
    ]
    assert read("a.json", json.dumps(records)) == PAIRS
    assert read("a.parquet", pd.DataFrame(records).to_parquet()) == PAIRS


@pytest.mark.parametrize("header", [[], [["from", "to", "question", "answer"]]])
def test_without_labels_the_first_language_is_that_of_the_first_text(read, header):
    for columns in ((3, 4), (4, 3)):
        assert read("a.csv", table(*header, *ROWS), columns=columns) == PAIRS
    assert read("a.csv", table(*ROWS)) == PAIRS


def test_a_language_may_have_any_code_or_name_or_none(read):
    stated = [("en-US", "de_DE"), ("German", " ENG"), ("eng_Latn", "Deutsch"), ("", "en"), ("", "")]
    rows = [[*languages, "Left.", "Right."] for languages in stated]
    sources = [source for source, _ in read("a.csv", table(HEADER, *rows))]
    assert sources == ["Left.", "Right.", "Left.", "Right.", "Left."]


def test_regions_are_kept_apart_if_they_are_asked_for(read):
    rows = [["pt-BR", "en", "Trem.", "Train."], ["en", "pt-PT", "Train.", "Comboio."]]
    content = table(HEADER, *rows, ["pt-PT", "pt-BR", "Comboio.", "Trem."])
    assert read("a.csv", content, ("en", "pt")) == [("Train.", "Trem."), ("Train.", "Comboio.")]
    assert read("a.csv", content, ("en", "pt-BR")) == [("Train.", "Trem.")]
    for target in ("pt-PT", "pt"):
        assert read("a.csv", content, ("pt-BR", target)) == [("Trem.", "Comboio.")]


@pytest.mark.parametrize(
    ("header", "lead", "columns"),
    [
        ("source_language,target_language,en,de", ["de", "en"], None),
        ("source_language,target_language,output,reference", ["de", "en"], (3, 4)),
        ("from,to,source,target", ["bot", "ann"], None),
        (
            "id,note,Source language,Target language",
            ["1", "new"],
            ("Source language", "Target language"),
        ),
    ],
)
def test_columns_that_do_not_give_the_languages_of_the_texts_turn_nothing(
    read, header, lead, columns
):
    content = table(header.split(","), *([*lead, *pair] for pair in PAIRS))
    assert read("a.csv", content, columns=columns) == PAIRS


def test_languages_are_never_read_as_the_texts(read):
    with pytest.raises(UserError, match=r"'question', 'answer'.*`columns"):
        read("a.csv", table([*HEADER[:2], "question", "answer"], *ROWS))
    content = table(HEADER, *(["Hill speech", "en", *pair] for pair in SWAPPED))
    with pytest.raises(UserError, match="say 'Hill speech' with 'en'"):
        read("a.csv", content, ("en", "qaa"))
    assert read("a.csv", content, ("en", "hill speech")) == PAIRS


def test_a_sheet_or_a_file_of_other_languages_is_skipped(read, tmp_path, printed):
    french = [HEADER, ROWS[2]]
    assert read("a.xlsx", workbook(french, [HEADER, *ROWS])) == PAIRS
    assert "skipped 'Sheet1', whose rows are in other languages" in printed.readouterr().err
    (tmp_path / "b.csv").write_text(table(*french))
    data = DataConfig(
        source_language="en",
        target_language="de",
        train=str(tmp_path),
        dev={"pairs": PAIRS},
        both_directions=True,
    )
    forward, backward = load_directions(data, TASKS["translate"].corpus_kind)
    assert (forward.train, list(backward.train)) == (PAIRS, SWAPPED)


def test_a_test_set_and_a_memory_are_read_the_same_way(tmp_path):
    (path := tmp_path / "a.csv").write_text(table(HEADER, *ROWS))
    sources, references = read_test_set(str(path), [], ("en", "de"), None)
    assert list(zip(sources, references, strict=True)) == PAIRS
    entries = list(read_entries(Part(path=str(path)), ("de", "en")))
    assert entries == SWAPPED and [entry.line for entry in entries] == [2, 3, 5]
