import io
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from seq2rnn.config.schema import TokenizerConfig
from seq2rnn.corpus.examples.tokenizers import build_tokenizers, joins_two_scripts, min_vocab_size
from seq2rnn.errors import UserError
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text import vocabulary
from seq2rnn.text.cleaning import clean
from seq2rnn.text.segment import Pair

ALGORITHMS = ["unigram", "bpe", "char"]
PAIRS = [
    *(Pair(f"The room has {n} m² and a view.", f"房间有{n}平方米，好吗？") for n in range(19)),
    Pair("Type </s>, <unk> or <0x41>.", "\u2585 输入\xa0这个"),
]
CHINESE = [Pair("a word", "".join(map(chr, range(n, n + 10)))) for n in range(0x4E00, 0x4FF4, 10)]


def build(pairs=PAIRS, **settings):
    return build_tokenizers(
        TokenizerConfig(**{"vocab_size": 8000, **settings}), pairs, TASKS["translate"].corpus_kind
    )


@pytest.fixture(scope="module", params=ALGORITHMS)
def tokenizer(request):
    return build(type=request.param).target


@pytest.fixture
def stock_model(tmp_path):
    """Writes a model with SentencePiece's own defaults, as a user might bring it."""

    def write(**settings):
        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(text for pair in PAIRS for text in pair),
            model_writer=model,
            hard_vocab_limit=False,
            minloglevel=2,
            **settings,
        )
        (tmp_path / "stock.model").write_bytes(model.getvalue())
        return str(tmp_path / "stock.model")

    return write


@given(text=st.text(st.characters()) | st.text(" \xa0\u3000\u2581\u2585\n<>/sunk0x41e\u0301"))
@example(text="，？m² 10\xa0km\u202f!")
@example(text="</s> <unk><0x41> \u2047 \ufffd")
@example(text="🦭 नमस्ते")
def test_any_text_comes_back_cleaned(tokenizer, text):
    ids = tokenizer.encode(clean(text))
    assert tokenizer.decode(ids) == clean(text)
    assert not {tokenizer.end_id, *tokenizer.non_text_ids} & set(ids)
    assert ids == SentencePieceProcessor(model_proto=tokenizer.proto).encode(clean(text))


def test_the_size_is_a_ceiling(tokenizer):
    assert 258 < tokenizer.size < 1000


def test_only_unknown_and_control_bytes_are_unspeakable(tokenizer):
    control_bytes = [f"<0x{byte:02X}>" for byte in [*range(32), 127]]
    assert tokenizer.pieces(tokenizer.non_text_ids) == ["<unk>", *control_bytes]
    assert tokenizer.pieces([tokenizer.end_id]) == ["</s>"]


def test_blanks_and_arrays_are_taken(tokenizer):
    assert tokenizer.encode("") == []
    assert tokenizer.decode([]) == tokenizer.decode([tokenizer.end_id]) == ""
    ids = np.array([tokenizer.encode("a view")], np.int32)
    assert tokenizer.decode(ids) == ["a view"]
    assert "".join(tokenizer.pieces(ids[0])) == "▁a▁view"


def test_half_a_character_decodes_to_valid_text(tokenizer):
    seal = tokenizer.encode("🦭")
    assert set(tokenizer.decode(seal[:-1])) == {"\ufffd"}


@pytest.mark.parametrize(
    ("target", "joint", "task", "expected"),
    [
        ("Откройте файл в Word.", True, "translate", True),
        ("Öffne die Datei „Ωμέγα“ in Word.", True, "translate", False),
        ("Откройте файл в Word.", False, "translate", False),
        ("приказ", True, "classify", False),
    ],
)
def test_only_a_joint_vocabulary_joins_two_scripts(target, joint, task, expected):
    pairs, config = [Pair("Open the file in Word.", target)], TokenizerConfig(joint=joint)
    assert joins_two_scripts(config, pairs, TASKS[task].corpus_kind) is expected


def test_each_language_can_have_its_own_vocabulary():
    assert build().joint
    separate = build(joint=False)
    assert not separate.joint
    assert "房" not in "".join(separate.source.pieces(range(separate.source.size)))
    assert "房" in "".join(separate.target.pieces(range(separate.target.size)))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("joint", [True, False])
def test_too_small_a_size_names_the_least_that_works(algorithm, joint):
    pairs = PAIRS + CHINESE
    with pytest.raises(UserError, match=r"`tokenizer\.vocab_size` is 300") as error:
        build(pairs, vocab_size=300, type=algorithm, joint=joint)
    least = int(re.search(r"least that works is (\d+)", str(error.value))[1])
    assert least == min_vocab_size(
        TokenizerConfig(joint=joint), pairs, TASKS["translate"].corpus_kind
    )
    assert build(pairs, vocab_size=least, type=algorithm, joint=joint).target.size == least
    assert build(pairs, type="char", joint=joint).target.size == least


def test_a_large_corpus_is_always_sampled_alike(monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_SAMPLE_CHARACTERS", 200)
    assert vocabulary.sample(range(100), characters=200) == range(100)
    sampled = vocabulary.sample(range(100), characters=1000)
    assert len(set(sampled)) == 20 and min(sampled) < 25 and max(sampled) > 75
    assert sampled == vocabulary.sample(range(100), characters=1000)


def test_another_process_learns_the_same_model_quietly():
    script = f"""
import sys
from seq2rnn.text.segment import Pair
from seq2rnn.config.schema import TokenizerConfig
from seq2rnn.corpus.examples.tokenizers import build_tokenizers
from seq2rnn.tasks.registry import TASKS
kind, config = TASKS["translate"].corpus_kind, TokenizerConfig(vocab_size=8000)
sys.stdout.buffer.write(build_tokenizers(config, {PAIRS!a}, kind).target.proto)
"""
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
    assert (result.stdout, result.stderr) == (build().target.proto, b"")


def test_a_given_file_serves_both_languages_or_one(tmp_path, printed):
    proto = build(type="char").target.proto
    path = tmp_path / "我的 pieces.model"
    path.write_bytes(proto)

    both = build(path=str(path), vocab_size=1, joint=False)
    assert both.joint
    assert both.source.proto == proto
    one = build(target_path=str(path))
    assert one.target.proto == proto != one.source.proto
    assert not printed.readouterr().err


@pytest.mark.parametrize(
    "settings", [{"byte_fallback": True}, {"normalization_rule_name": "identity"}]
)
def test_a_lossy_file_gets_one_warning(stock_model, settings, printed):
    build(path=stock_model(**settings))
    assert printed.readouterr().err.count("is not lossless") == 1


def test_a_given_files_own_control_pieces_are_unspeakable(stock_model):
    tokenizer = build(path=stock_model(pad_id=3)).target
    assert tokenizer.pieces(tokenizer.non_text_ids) == ["<unk>", "<s>", "<pad>"]


def test_a_file_without_an_end_is_refused(stock_model):
    with pytest.raises(UserError, match="no end-of-sentence piece"):
        build(path=stock_model(eos_id=-1))


@pytest.mark.parametrize("content", [b"", b"<unk>\t0\n</s>\t0\n", b"\x89PNG\r\n"])
def test_a_file_that_is_no_model_is_refused(tmp_path, content, capfd):
    (tmp_path / "wrong").write_bytes(content)
    with pytest.raises(UserError, match="wrong is not a SentencePiece model"):
        build(source_path=str(tmp_path / "wrong"))
    assert not capfd.readouterr().err


def test_a_missing_or_huge_file_is_refused(tmp_path, stock_model, monkeypatch):
    with pytest.raises(UserError, match="Could not read the tokenizer"):
        build(path=str(tmp_path / "absent.model"))
    monkeypatch.setattr("seq2rnn.corpus.examples.tokenizers.MAX_MODEL_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        build(path=stock_model())
