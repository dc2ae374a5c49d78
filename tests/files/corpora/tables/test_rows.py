import pytest

from seq2rnn.errors import UserError

PAIRS = [(f"I see {n} dogs.", f"Ich sehe {n} Hunde.") for n in range(2, 9)]
SWAPPED = [pair[::-1] for pair in PAIRS]


def rows(template):
    return "".join(template.format(en=en, de=de, n=n) + "\n" for n, (en, de) in enumerate(PAIRS))


@pytest.mark.parametrize(
    "header",
    [
        "de,en",
        "German, English ",
        "deu,EN",
        "de_DE,EN-gb",
        "Deutsch,English (US)",
        "text_de,English sentence",
        "Target (German),Source (English)",
        "target_text,Source",
        "German words/sentences,English words/sentences",
        "# German:,English:",
        "My corpus\n\n,\nde,en",
    ],
)
def test_columns_are_found_by_their_headers(read, header):
    assert read("a.csv", f"{header}\n" + rows("{de},{en}")) == PAIRS


@pytest.mark.parametrize("index", ["", "id", "No", "#"])
@pytest.mark.parametrize("language", ["de", "id", "no"])
def test_an_index_is_never_taken_for_a_language(read, index, language):
    content = f"{index},en,{language}\n" + rows("{n},{en},{de}")
    assert read("a.csv", content, ("en", language)) == PAIRS


def test_an_exact_code_beats_a_loose_one(read):
    content = "en-US,en-GB,de\n" + rows("x{n},{en},{de}")
    assert read("a.csv", content, ("en-gb", "de")) == PAIRS
    assert read("a.csv", content, ("en-GB", "en-US"))[0] == (PAIRS[0][0], "x0")
    with pytest.raises(UserError, match=r"'en-US', 'en-GB', 'de'.*`columns"):
        read("a.csv", content)


@pytest.mark.parametrize("header", ["en,fr", "fr,es", "left,right", "sentence1,sentence2"])
def test_a_header_in_doubt_is_listed_and_columns_settle_it(read, header, printed):
    content, labels = f"{header}\n" + rows("{de},{en}"), header.split(",")
    with pytest.raises(UserError, match=f"'{labels[0]}', '{labels[1]}'"):
        read("a.csv", content)
    assert read("a.csv", content, columns=(labels[1].upper(), labels[0])) == PAIRS
    assert not printed.readouterr().err
    assert read("a.csv", content, columns=(2, 1)) == PAIRS
    assert "taken for a header" in printed.readouterr().err


@pytest.mark.parametrize("columns", [(1, 3), ("en", "fr")])
def test_columns_must_exist(read, columns):
    with pytest.raises(UserError, match="'en', 'de'"):
        read("a.csv", "en,de\n" + rows("{en},{de}"), columns=columns)


def test_with_no_header_the_source_comes_first(read):
    assert read("a.csv", rows("{en},{de}")) == PAIRS
    assert read("a.txt", rows("{en}\t{de}\tCC-BY #{n}")) == PAIRS
    assert read("a.txt", rows("{en}\t{de}"), columns=(2, 1)) == SWAPPED


@pytest.mark.parametrize("first", [("Hi.", "नमस्ते।"), ("Hello", "नमस्ते"), ("Hi there", "नमस्ते")])
def test_a_short_first_pair_is_no_header(read, first):
    assert read("a.txt", "\t".join(first) + "\n" + rows("{en}\t{de}"), ("en", "hi"))[0] == first


@pytest.mark.parametrize("lead", ["{n}\tnews", "eng\tnews"])
def test_words_or_codes_before_the_text_are_a_doubt(read, lead):
    content = rows(lead + "\t{en}\t{de}")
    with pytest.raises(UserError, match="`columns"):
        read("a.tsv", content)
    assert read("a.tsv", content, columns=(3, 4)) == PAIRS


@pytest.mark.parametrize(
    ("row", "columns"), [("{n}\t{en}\t{de}", "[2, 3]"), ("s{n}\t{en}\t0.9\t{de}", "[2, 4]")]
)
def test_numbers_beside_two_columns_of_text_are_passed_over(read, row, columns, printed):
    assert read("a.tsv", rows(row)) == PAIRS
    assert f"`columns: {columns}`" in printed.readouterr().err


def test_a_short_row_lacks_a_side_and_a_blank_one_is_nothing(read):
    assert read("a.tsv", "a\tb\n\nc\n\td\n\t\n") == [("a", "b"), ("c", ""), ("", "d")]


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
@pytest.mark.parametrize("header", ["", "en|de"])
def test_a_separator_inside_a_sentence_is_refused(read, name, separator, header):
    content = f"{header}\n" + rows("{en}|{de}") + "Yes| sir.|Jawohl.\n"
    with pytest.raises(UserError, match="line 9: 3 cells in a table of 2"):
        read(name, content.replace("|", separator))


def test_joined_files_may_repeat_their_header_but_not_swap_it(read):
    content = "\ufeffen,de\n" + rows("{en},{de}")
    assert read("a.csv", content * 2) == PAIRS * 2
    with pytest.raises(UserError, match=r"line 9: .*swapped"):
        read("a.csv", content + "de,en\n" + rows("{de},{en}"))


def test_pairs_above_a_header_are_not_dropped_in_silence(read, printed):
    assert read("a.csv", "Yes.,Ja.\nen,de\n" + rows("{en},{de}")) == PAIRS
    assert "'Yes.', 'Ja.', above the header" in printed.readouterr().err


def test_one_language_alone_is_explained(read):
    with pytest.raises(UserError, match=r"does not have two columns.*`source` and `target`"):
        read("a.txt", rows("{en}") + "A stray\ttab.\n")


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
@pytest.mark.parametrize("count", [1, 2, 40])
@pytest.mark.parametrize(
    "pattern", ["sentence {0}|Satz {0}", "source text {0}|target text {0}", "src{0}|tgt{0}"]
)
def test_a_numbered_first_pair_is_no_header(read, name, separator, count, pattern):
    pairs = [tuple(pattern.format(n + 1).split("|")) for n in range(count)]
    assert read(name, "\n".join(map(separator.join, pairs))) == pairs


@pytest.mark.parametrize("first", [("sentence 3", "Satz drei"), ("Good morning", "Guten Morgen")])
def test_a_phrase_above_sentences_is_a_pair(read, first):
    assert read("a.csv", ",".join(first) + "\n" + rows("{en},{de}")) == [first, *PAIRS]


@pytest.mark.parametrize(
    "first", [("0", "1"), ("Column 1", "Column 2"), ("fr", "es"), ("l_a", "l_b"), ("Text", "Text")]
)
def test_the_header_setting_settles_a_first_row_in_doubt(read, first):
    content = "\t".join(first) + "\n" + rows("{en}\t{de}")
    with pytest.raises(UserError, match=r"looks like a header.*`header: false`"):
        read("a.tsv", content)
    assert read("a.tsv", content, header=True) == PAIRS
    assert read("a.tsv", content, header=False) == [first, *PAIRS]


def test_the_header_setting_outranks_appearances(read):
    body = rows("{en}\t{de}")
    assert read("a.tsv", "question\tanswer\n" + body, header=True) == PAIRS
    assert read("a.tsv", body + "German\tEnglish", header=False) == [*PAIRS, ("German", "English")]


def test_two_rows_of_language_codes_are_no_header(read):
    assert read("a.tsv", "en\tde\tYes.\tJa.\n" * 2, columns=(3, 4)) == [("Yes.", "Ja.")] * 2


def test_a_column_without_a_name_is_ignored(read):
    assert read("a.csv", "en,de\n" + rows("{en},{de},a note")) == PAIRS


@pytest.mark.parametrize("columns", [(1, 2), ("en", "de")])
def test_given_columns_only_a_cut_sentence_is_refused(read, columns):
    content = "en,de\n" + rows("{en},{de}")
    assert read("a.csv", content + "Yes.,Ja.,check this, please", columns=columns)[-1] == (
        "Yes.",
        "Ja.",
    )
    for row in ("Yes, sir.,Jawohl.", "Yes.,Ja, gern.", "1,000 cats,1000 Katzen"):
        with pytest.raises(UserError, match="3 cells in a table of 2"):
            read("a.csv", content + row, columns=columns)
