import pysubs2
import pytest

from seq2rnn import UserError


def subrip(*texts, seconds_apart=1):
    times = (f"00:00:{n * seconds_apart:02}" for n in range(len(texts)))
    cues = enumerate(zip(times, texts, strict=True), 1)
    return "".join(f"{n}\n{time},000 --> {time},900\n{text}\n\n" for n, (time, text) in cues)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (["The dog runs.", "A cat sleeps."], ["El perro corre.", "Un gato duerme."]),
        (["The dog sees a red", "cat in the park."], ["El perro ve un gato", "rojo en el parque."]),
        (["<i>A red</i> ", "<i>dog runs.</i>"], ["<i>Un perro</i> ", "<i>rojo corre.</i>"]),
        (["A red...", "...dog runs."], ["Un perro...", "...rojo corre."]),
        (["<i>A red…</i>", "<i>dog runs.</i>"], ["<i>Un perro…</i>", "<i>rojo corre.</i>"]),
        (["A red...", "Dog runs."], ["Un rojo...", "Perro corre."]),
        (["A red\ndog runs."], ["Un perro\nrojo corre."]),
        (["- A red\n- dog"], ["- Un rojo\n- perro"]),
        (
            [r'{\an8}A <font color="red">red</font> dog'],
            [r'{\an8}Un perro <font color="red">rojo</font>'],
        ),
        (["1984", "♪", "", "A dog"], ["1984", "♪", "", "Un perro"]),
    ],
)
def test_only_the_words_of_subrip_change(translated, source, expected):
    assert translated("a.srt", subrip(*source)) == subrip(*expected)
    windows = ("\ufeff" + subrip(*texts).replace("\n", "\r\n") for texts in (source, expected))
    assert translated("a.srt", next(windows)) == next(windows)


def test_a_long_pause_ends_a_sentence(translated):
    result = translated("a.srt", subrip("a red", "dog", seconds_apart=20))
    assert result == subrip("un rojo", "perro", seconds_apart=20)


def test_no_cue_is_left_empty(translated, model):
    result = translated("a.srt", subrip("the dog", "and the", "cat"), model(lambda _: "perro"))
    assert result == subrip("perro", "perro", "perro")


def test_a_script_without_spaces_is_shared_out_too(translated, model):
    chinese = model(lambda _: "狗在公园里跑，猫在睡觉。")
    result = translated("a.srt", subrip("The dog runs in the park", "and a cat sleeps."), chinese)
    assert result == subrip("狗在公园里跑，", "猫在睡觉。")


WEBVTT = """WEBVTT - the dog

STYLE
::cue(.red) {{ color: red }}

NOTE the dog
runs

the dog
00:01.000 --> 00:02.000 line:0 align:start
<v A dog>{}</v>

00:00:03.000 --> 00:00:04.000
{}
"""


def test_only_the_words_of_webvtt_change(translated):
    source = WEBVTT.format("A <c.red>red</c> dog &amp; a cat.", "The dog <00:00:03.500>runs.")
    expected = WEBVTT.format(
        "Un perro <c.red>rojo</c> &amp; un gato.", "El perro <00:00:03.500>corre."
    )
    assert translated("a.vtt", source) == expected


@pytest.mark.parametrize("ending", ["srt", "vtt"])
def test_a_player_reads_the_translation_as_text_at_the_same_times(translate, ending):
    source = pysubs2.SSAFile.from_string(subrip("A dog.", "A cat."))
    memory = {"A dog.": "a --> <b>b</b>"}
    result = pysubs2.load(translate(f"a.{ending}", source.to_string(ending), memory=memory))
    assert [(x.start, x.end) for x in result] == [(0, 900), (1000, 1900)]
    assert result[0].text == result[0].plaintext
    assert result[1].text == "Un gato."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (subrip("A dog") + "2\n00:00:01,000 --> 00:", "line 6: the times .* are damaged"),
        (subrip("A dog", "A cat").replace("-->", "->", 1), "line 2: the times"),
        ("The dog runs.\n", "neither SubRip nor WebVTT"),
    ],
)
def test_a_damaged_file_is_refused(translate, text, message):
    with pytest.raises(UserError, match=message):
        translate("a.srt", text)
