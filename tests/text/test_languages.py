import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from seq2rnn.text.languages import base_language, is_major_language, names_language

SPELLINGS = {
    "en": ["English ", "EN", "eng", "EN-gb", "en_US", "eng_Latn", "English (US)", "Anglais"],
    "de": ["deu", "ger", "Deutsch", "GERMAN", "de-CH"],
    "es": ["es-419", "Español", "Espan\u0303ol"],
    "zh": ["cmn", "zho", "zh-CN", "zh-Hant", "Chinese", "Mandarin", "Chinese (Simplified)", "中文"],
    "hi": ["hindi", "HINDI", "हिन्दी"],
    "cy": ["Cymraeg"],
    "da": ["DA-01", "dan_02"],
    "yo": ["Yorùbá"],
    "yue": ["Cantonese"],
    "ja": ["jpn", "日本語"],
    "ko": ["kor", "ko_KR"],
    "no": ["nb", "nob", "Norwegian"],
    "nn": ["nno"],
    "id": ["ind", "indonesian"],
    "bbc": ["toba_batak", "Batak Toba"],
    "tob": ["Toba"],
    "my valley's speech": [" My Valley's Speech"],
    "zzq": ["ZZQ"],
}
LABELS = [(label, code) for code, labels in SPELLINGS.items() for label in [code, *labels]]


@pytest.mark.parametrize(("label", "code"), LABELS)
def test_a_label_names_its_language_and_no_other(label, code):
    assert base_language(label) == code
    for language, its_code in LABELS:
        assert names_language(label, language) == (its_code == code)


@pytest.mark.parametrize(
    "header", ["text", "source", "target", "index", "", "english_id", "en_audio", "german is hard"]
)
def test_other_headers_are_no_language(header):
    assert base_language(header) == header


@given(st.text() | st.text("enUSx-_ ()1"))
@example("en" + "-abcde" * 3000)
@example("a\ud800")
def test_any_label_names_itself(label):
    assert names_language(label, label)


def test_a_short_word_is_not_a_major_language():
    assert all(map(is_major_language, ["fr", "spa", "Italian", "pt-BR"]))
    assert not any(map(is_major_language, ["yes", "dog", "ok", "Hello", ""]))
