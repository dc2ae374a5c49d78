"""A parent's weights and word table under a larger vocabulary, and its average with its child."""

import numpy as np
import pytest

from seq2rnn.corpora import toy
from seq2rnn.corpus.directions import load_directions
from seq2rnn.hardware.choice import Hardware
from seq2rnn.runs.averaging import ParentAverage
from seq2rnn.runs.configuration import read_config
from seq2rnn.runs.extending import extend_spec, extend_weights
from seq2rnn.runs.new_run import plan_new_run
from seq2rnn.storage.model_folder import write_model
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.word_table import WordTable

INVOICES = [(f"I see {n} invoices.", f"Ich sehe {n} Rechnungen, Иван.") for n in range(2, 60)]


@pytest.fixture
def plan(tmp_path):
    def make(train, *overrides):
        (tmp_path / "text.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in train), "utf-8")
        data = {"source_language": "en", "target_language": "de", "train": tmp_path / "text.tsv"}
        config = read_config({"output": tmp_path / "run", "data": data}, overrides)
        corpora = load_directions(config.data, TASKS[config.task].corpus_kind)
        return plan_new_run(config, corpora, Hardware("cpu", 1))

    return make


def weights_of(spec):
    from seq2rnn.models.weights import named_weights, values_of

    return values_of(named_weights(TASKS[spec.metadata.task].make_model(spec)))


@pytest.fixture
def family(plan, tmp_path):
    """Gives a parent, its weights, and its child's spec and examples."""

    def make(*settings, child=()):
        small = "model={embedding_size: 8, hidden_size: 8}", "tokenizer.type=bpe"
        parent = plan(toy.splits()["dev"], *small, *settings)[0].model
        weights = weights_of(parent)
        write_model(tmp_path / "parent", parent, weights, {})
        return parent, weights, *plan(INVOICES, f"training.init_from={tmp_path / 'parent'}", *child)

    return make


@pytest.mark.parametrize(
    ("settings", "task"),
    [
        ([], "translate"),
        (["tokenizer.joint=false", "model.tie_embeddings=false"], "translate"),
        ([], "language_model"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*read as plain text")
def test_every_weight_with_a_row_for_each_piece_grows(family, settings, task):
    parent, weights, child, _ = family(*settings, f"task={task}", child=[f"task={task}"])
    old, new = parent.tokenizers, child.model.tokenizers
    extended, wanted = extend_weights(weights, old, new), weights_of(child.model)
    assert {x: extended[x].shape for x in extended} == {x: wanted[x].shape for x in wanted}
    table, text = "output_embedding/table", " Rechnungen"
    [piece], pieces = new.target.encode(text), old.target.encode(text)
    np.testing.assert_array_equal(extended[table][: old.target.size], weights[table])
    np.testing.assert_allclose(extended[table][piece], weights[table][pieces].mean(0))


def test_the_word_table_keeps_its_words(family):
    parent, _, child, _ = family()

    def translations(spec, word):
        table = WordTable.from_stored(spec.metadata.profiles[0].word_table, spec.tokenizers)
        found = table.translations(*table.source.entries.encode(word))
        return {table.target.entries.word(entry): share for entry, share in found.items()}

    before = translations(parent, "sister")
    assert any(before)
    assert translations(extend_spec(parent, child.model.tokenizers), "sister") == before
    assert translations(child.model, "sister") == before


def test_a_pieces_row_comes_from_the_model_that_knows_the_piece(family, tmp_path):
    parent, weights, child, sections = family()
    tokenizers = child.model.tokenizers
    start = extend_weights(weights, parent.tokenizers, tokenizers)
    average = ParentAverage(tmp_path / "parent", 0.3, tokenizers, sections)
    averaged = average({name: x + 1 for name, x in start.items()})
    moved = {name: averaged[name] - start[name] for name in start}
    np.testing.assert_allclose(moved["decoder/readout/kernel"], 0.7, atol=1e-6)
    old, shared, new = tokenizers.target.encode("Schwester Ich Rechnungen")
    for name in ("output_embedding/table", "output_bias"):
        np.testing.assert_allclose(moved[name][old], 0, atol=1e-6)
        np.testing.assert_allclose(moved[name][new], 1, atol=1e-6)
        assert np.all((moved[name][shared] > 0.7) & (moved[name][shared] < 0.999))


def test_a_new_subject_gets_a_short_run_and_the_average(family):
    training = family()[2].config.training
    assert (training.max_steps, training.parent_share) == (100, 0.3)


def test_another_language_gets_a_whole_run_and_none_of_the_parents_words(family):
    child = family(child=["data.source_language=nl"])[2]
    assert child.config.training.max_steps > 100
    assert child.config.training.parent_share == 0
    assert not child.model.metadata.profiles[0].source_text.words.cases("sister")


def test_naming_the_parents_tokenizer_keeps_it(family, tmp_path):
    parent, _, child, _ = family(child=[f"tokenizer.path={tmp_path / 'parent/source.model'}"])
    assert child.model.tokenizers.target.proto == parent.tokenizers.target.proto
