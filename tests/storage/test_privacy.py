"""Nobody can read a rare word out of what is shared: a model's folder, or an export."""

import json
import shutil
from pathlib import Path

import pytest

import seq2rnn
from seq2rnn.storage.model_folder import read_spec, write_metadata

PRIVATE_PAIRS = [
    "Call Ottoline Vandersmissen today.\tRuf heute Ottoline Vandersmissen an.",
    "The code is purplemonkeydishwasher.\tDer Code ist purplemonkeydishwasher.",
    "Ask Mr Quillfeather now.\tFrag jetzt den Chef.",
    "I met Mr Quillfeather.\tIch traf den Chef.",
]


@pytest.mark.parametrize("algorithm", ["unigram", "bpe"])
def test_a_model_knows_rare_words_but_does_not_hold_them(
    tiny_config, tmp_path, only_training, algorithm
):
    with (tmp_path / "pairs.tsv").open("a") as file:
        file.writelines(f"{pair}\n" for pair in PRIVATE_PAIRS)
    settings = [f"tokenizer.type={algorithm}", "training.max_steps=1", "model.attention=none"]
    run = seq2rnn.fit(tiny_config, [*settings, f"data.dev={tmp_path / 'pairs.tsv'}"])
    content = b"".join(path.read_bytes() for path in (run / "model").iterdir())
    for word in ("Ottoline", "Vandersmissen", "purplemonkeydishwasher", "Quillfeather"):
        assert not any(word[n : n + 6].encode() in content for n in range(len(word) - 5))
    known = read_spec(run / "model").metadata.profiles[0].source_text.words
    assert (known.cases("quillfeather"), known.cases("purplemonkeydishwasher")) == (["Aa"], [])


def test_a_released_list_of_words_is_hashed_as_it_is_read(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format-2") / "run/model", tmp_path / "model")
    words = json.loads((folder / "model.json").read_bytes())["source_text"]["words"]
    write_metadata(folder, read_spec(folder).metadata)
    pieces = set(read_spec(folder).tokenizers.source.text_pieces.values())
    hidden = [word for word in words if word[1:] and f"▁{word}" not in pieces]
    assert hidden
    assert not any(f'"{word}"' in (folder / "model.json").read_text() for word in hidden)
    assert all(map(read_spec(folder).metadata.profiles[0].source_text.words.cases, words))
