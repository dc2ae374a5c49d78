import pysubs2
import pytest

from seq2rnn import UserError
from seq2rnn.files.documents.inline import Passage, arrange
from seq2rnn.files.documents.registry import NAMED
from seq2rnn.files.loaded import LoadedFile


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
        (["A {i}red{/i} dog"], ["Un perro {i}rojo{/i}"]),
        ([r"A {\b1}red{\b0} dog\hruns"], [r"Un perro {\b1}rojo{\b0}\hcorre"]),
        (["2 -> 3", "A dog\n2:03:59.4 runs"], ["2 -> 3", "Un perro\n2:03:59.4 corre"]),
    ],
)
def test_only_the_words_of_subrip_change(translated, source, expected):
    assert translated("a.srt", subrip(*source)) == subrip(*expected)
    windows = ("\ufeff" + subrip(*texts).replace("\n", "\r\n") for texts in (source, expected))
    assert translated("a.srt", next(windows)) == next(windows)


FILM = ["It rains.", "Who is it?", "The end.", "Come in.", "Sit down."]


@pytest.mark.parametrize(
    ("cues", "sentences"),
    [
        (["A man rides", "Two dogs run", "I sing"], ["A man rides", "Two dogs run", "I sing"]),
        (["A man rides\nTwo dogs run"], ["A man rides", "Two dogs run"]),
        (["A man", "rides", "Two dogs run."], ["A man rides", "Two dogs run."]),
        (["Мужчина едет", "«Собака бежит»"], ["Мужчина едет", "«Собака бежит»"]),
        (["a man rides", "two dogs run"], ["a man rides", "two dogs run"]),
        (["男人骑车", "狗在跑吗？"], ["男人骑车", "狗在跑吗？"]),
        (["رجل يركب", "دراجة."], ["رجل يركب دراجة."]),
        (["A MAN RIDES", "A BIKE."], ["A MAN RIDES A BIKE."]),
        (["The dog sees\nJohn."], ["The dog sees John."]),
        ([*FILM, "A dog sees", "John."], [*FILM, "A dog sees John."]),
        ([*FILM, "We see the sea", "The sun sets."], [*FILM, "We see the sea", "The sun sets."]),
        ([*FILM, "But I", "Dr. Li: Stop."], [*FILM, "But I", "Dr. Li: Stop."]),
        (["BUT I", "MAN 2 (ON TV): STOP."], ["BUT I", "MAN 2 (ON TV): STOP."]),
        (["可是我", "张三：别说了。"], ["可是我", "张三：别说了。"]),
    ],
)  # fmt: skip
def test_cues_are_joined_only_within_a_sentence(cues, sentences):
    document = NAMED["srt"].read(LoadedFile("a.srt", subrip(*cues).encode()))
    pieces = [piece for unit in document.units for piece in arrange(unit.content, True)]
    assert [piece.line for piece in pieces if isinstance(piece, Passage)] == sentences


def test_a_long_pause_ends_a_sentence(translated):
    result = translated("a.srt", subrip("A red", "dog", seconds_apart=20))
    assert result == subrip("Un rojo", "perro", seconds_apart=20)


def test_cues_with_the_same_times_may_share_a_sentence(translated):
    result = translated("a.srt", subrip("A red", "dog runs.", seconds_apart=0))
    assert result == subrip("Un perro", "rojo corre.", seconds_apart=0)


def test_no_cue_is_left_empty(translated, model):
    result = translated("a.srt", subrip("the dog", "and the", "cat."), model(lambda _: "sol."))
    assert result == subrip("sol.", "sol.", "sol.")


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


ROLLING = """WEBVTT
Kind: captions
Language: {5}

00:00.000 --> 00:02.000
\x20
{0}<00:00.400><c> {1}</c><00:00.800><c> {2}</c>

00:02.000 --> 00:02.010
{0} {1} {2}
\x20

00:02.010 --> 00:04.000
{0} {1} {2}
{3}<00:02.400><c> {4}</c>
"""


def test_rolling_captions_are_translated_once_and_their_times_increase(translated, model):
    translator = model()
    result = translated("a.vtt", ROLLING.format("a", "red", "dog", "the", "cat", "en"), translator)
    assert result == ROLLING.format("un", "perro", "rojo", "el", "gato", "es")
    assert sorted(translator.backend.seen) == ["a red dog", "the cat"]


def test_a_sentence_goes_on_through_rolling_lines(translated):
    source = subrip("The dog sees a red", "The dog sees a red\ncat in the", "cat in the\npark.")
    expected = ["El perro ve un gato", "El perro ve un gato\nrojo en el", "rojo en el\nparque."]
    assert translated("a.srt", source) == subrip(*expected)


def test_the_time_of_a_syllable_does_not_split_its_word(translated):
    cue = "WEBVTT\n\n00:01.000 --> 00:03.000\n<00:01.100>{}"
    result = translated("a.vtt", cue.format("A d<00:01.500>og <00:02.000>runs"))
    assert result == cue.format("Un perro <00:02.000>corre")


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
