import re

from seq2rnn.text.lazy import lazy


def test_a_pattern_is_compiled_once_and_only_when_it_is_used():
    calls = []

    def compile_(*arguments):
        calls.append(arguments)
        return re.compile(*arguments)

    pattern = lazy(compile_, "a+", re.IGNORECASE)
    assert calls == []
    assert (pattern.findall("Aa b a"), pattern.sub("", "bAb")) == (["Aa", "a"], "bb")
    assert calls == [("a+", re.IGNORECASE)]
