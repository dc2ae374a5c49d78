"""The expected values are worked out from the table in docs/training.md."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.config.loading import load_config
from seq2rnn.config.recipe import (
    Workload,
    choose_selected_share,
    choose_vocab_size,
    expected_minutes,
    resolve,
)
from seq2rnn.config.schema import Config

DATA = {"source_language": "en", "target_language": "de", "train": "toy:train"}


def recipe(target_tokens, model=None, cores=2, workers=1, pieces=0, **training):
    config = load_config({"output": "run", "data": DATA, "model": model, "training": training})
    return resolve(config, Workload(target_tokens, 150_000, cores, workers, output_pieces=pieces))


def test_more_epochs_get_more_dropout_and_more_work_a_wider_model():
    short, long = (recipe(500_000, max_minutes=minutes).model for minutes in (1, 120))
    assert short.dropout < long.dropout
    assert short.hidden_size < long.hidden_size
    assert recipe(30_000, max_minutes=120).model.hidden_size < long.hidden_size


@pytest.mark.parametrize(
    ("tokens", "steps", "share"), [(5000, 100, 0.3), (45_000, 500, 0.3), (270_000, 3000, 0.1)]
)
def test_a_new_subject_gets_ten_epochs_and_a_long_run_less_of_its_parent(tokens, steps, share):
    config = load_config({"output": "run", "data": DATA})
    training = resolve(config, Workload(tokens, 150_000, 2, is_adaptation=True)).training
    assert (training.max_steps, training.parent_share) == (steps, share)


def test_the_limit_that_comes_first_decides():
    both = recipe(90_000, max_steps=200, max_epochs=50)
    assert both.model == recipe(90_000, max_epochs=2).model


def test_what_a_config_gives_is_kept_even_if_it_is_zero():
    config = recipe(500_000, {"dropout": 0, "hidden_size": 192}, max_steps=9, weight_decay=0)
    assert (config.model.dropout, config.model.hidden_size) == (0, 192)
    assert config.training.weight_decay == 0


@pytest.mark.parametrize("limit", ["max_minutes", "max_epochs"])
@given(tokens=st.integers(1, 10**10), amount=st.floats(1e-9, 1e6))
def test_chosen_values_are_valid_and_stay_chosen(limit, tokens, amount):
    config = recipe(tokens, **{limit: amount})
    assert Config.model_validate(config.model_dump()).model_dump() == config.model_dump()
    assert resolve(config, Workload(1000, 150_000, cores=5)) == config


@pytest.mark.parametrize(
    ("characters", "minimum", "size"),
    [(100, 300, 1000), (4_000_000, 300, 8000), (10**9, 300, 16_000), (4_000_000, 7000, 11_000)],
)
def test_the_vocabulary_grows_with_the_root_of_the_text(characters, minimum, size):
    assert choose_vocab_size(characters, minimum) == size


@pytest.mark.parametrize(("characters", "size"), [(1_000_000, 8000), (10**9, 16_000)])
def test_two_scripts_get_twice_the_vocabulary_up_to_the_same_limit(characters, size):
    assert choose_vocab_size(characters, 300, two_scripts=True) == size


@pytest.mark.parametrize(("tokens", "steps"), [(9, 100), (100_000, 3100), (10**10, 311_100)])
def test_an_unset_budget_grows_more_slowly_than_the_corpus(tokens, steps):
    assert recipe(tokens, batch_tokens=900).training.budget == {"max_steps": steps}


@pytest.mark.parametrize(
    ("pieces", "settings", "size"),
    [
        (9000, {}, 1500),
        (8999, {}, 0),
        (9000, {"batch_tokens": 50}, 1500),
        (16_000, {"batch_tokens": 1800}, 2500),
        (16_000, {"batch_tokens": 3600}, 4000),
        (9000, {"batch_tokens": 7200}, 0),
        (16_000, {"cores": None}, 0),
        (16_000, {"init_from": "general"}, 0),
        (16_000, {"vocabulary_sample": 0}, 0),
    ],
)
def test_a_vocabulary_is_sampled_if_it_is_far_larger_than_a_batchs(pieces, settings, size):
    assert recipe(10**6, pieces=pieces, **settings).training.vocabulary_sample == size


@pytest.mark.parametrize(
    ("tokens", "settings", "size"),
    [
        (500_000, {"max_minutes": 600}, 900),
        (48_000_000, {"max_minutes": 5}, 900),
        (48_000_000, {"max_minutes": 20}, 1800),
        (6_000_000, {"max_epochs": 3}, 1800),
        (48_000_000, {}, 2400),
        (48_000_000, {"max_steps": 50_000}, 900),
        (48_000_000, {"batch_tokens": 500}, 500),
        (48_000_000, {"cores": 8, "max_epochs": 1}, 4800),
    ],
)
def test_a_batch_grows_with_the_root_of_the_new_text(tokens, settings, size):
    assert recipe(tokens, **settings).training.batch_tokens == size


@pytest.mark.parametrize(("epochs", "rate"), [(0.3, 0), (1.9, 0), (4, 0.17)])
def test_much_text_needs_no_dropout_until_it_is_seen_twice(epochs, rate):
    assert recipe(48_000_000, max_epochs=epochs).model.dropout == rate


def test_a_budget_of_steps_is_turned_into_minutes():
    config = recipe(90_000, max_steps=1000)
    assert expected_minutes(config, Workload(90_000, 150_000, cores=2)) == 3


@pytest.mark.parametrize(("sample", "minutes"), [(0, 10.1), (3000, 5.1)])
def test_a_larger_model_is_expected_to_take_longer(sample, minutes):
    """Its cells have 1.57 million weights, and its feed-forward layers 1.05 million."""
    sizes = {"embedding_size": 256, "hidden_size": 256, "feed_forward_size": 1024}
    config = recipe(90_000, sizes, max_steps=1000, vocabulary_sample=sample)
    workload = Workload(90_000, 150_000, cores=2, output_pieces=16_000)
    assert expected_minutes(config, workload) == pytest.approx(minutes, abs=0.05)


@pytest.mark.parametrize(("cores", "replicas"), [(3, 3), (32, 8), (None, 1)])
def test_each_thread_gets_a_replica_up_to_eight(cores, replicas):
    assert recipe(1000, cores=cores).training.replicas == replicas


@pytest.mark.parametrize(
    ("tokens", "epochs", "embedding", "hidden"),
    [
        (19_400_000, 1, 192, 192),
        (19_500_000, 1, 256, 256),
        (210_000, 1000, 192, 192),  # Only 30 epochs count, which are 6.3 million pieces.
        (220_000, 1000, 256, 256),
        (288_000_000, 1, 256, 384),
        (10**10, 1, 256, 512),
    ],
)
def test_the_width_grows_with_the_pieces_that_the_budget_covers(tokens, epochs, embedding, hidden):
    model = recipe(tokens, max_epochs=epochs).model
    assert (model.embedding_size, model.hidden_size) == (embedding, hidden)


@pytest.mark.parametrize(
    ("epochs", "rates"),
    [
        (0.1, (0.05, 0.03, 0.01)),
        (1, (0.08, 0.05, 0.02)),
        (16, (0.26, 0.16, 0.05)),
        (1000, (0.35, 0.21, 0.07)),
    ],
)
def test_dropout_grows_with_each_doubling_of_the_epochs(epochs, rates):
    model = recipe(90_000, max_epochs=epochs).model
    assert (model.dropout, model.embedding_dropout, model.word_dropout) == rates


@pytest.mark.parametrize(
    ("width", "training", "rate"),
    [
        (192, {}, 0.007),
        (192, {"optimizer": "adam"}, 0.0035),
        (192, {"init_from": "parent"}, 0.0021),
        (192, {"max_steps": 25_000}, 0.0035),
        (768, {}, 0.0035),
    ],
)
def test_the_rate_is_lower_for_adam_fine_tuning_long_runs_and_wide_models(width, training, rate):
    config = recipe(90_000, {"hidden_size": width}, **{"max_steps": 2500} | training)
    assert config.training.learning_rate == rate


@pytest.mark.parametrize(
    ("steps", "epoch_steps", "memory"), [(2000, 1000, 500), (8000, 500, 1000), (400, 1000, 300)]
)
def test_weight_decay_forgets_in_a_quarter_of_the_run_or_two_epochs(steps, epoch_steps, memory):
    config = recipe(900 * epoch_steps, batch_tokens=900, max_steps=steps, learning_rate=0.01)
    assert config.training.weight_decay == round(1 / (0.01 * memory), 2)


def test_fine_tuning_has_no_weight_decay():
    assert recipe(90_000, init_from="parent").training.weight_decay == 0


@pytest.mark.parametrize(
    ("cores", "workers", "threads"), [(2, 1, 2), (2, 3, 6), (32, 1, 8), (None, 1, 8)]
)
def test_a_minute_counts_for_each_thread_of_each_worker(cores, workers, threads):
    timed = recipe(150_000, cores=cores, workers=workers, max_minutes=1)
    assert timed.model == recipe(150_000, max_epochs=threads).model


@pytest.mark.parametrize(
    ("tokens", "budget", "share"),
    [
        (40_000_000, {"max_minutes": 80}, 0.6),
        (40_000_000, {"max_minutes": 5}, 0.3),
        (40_000_000, {"max_minutes": 500}, 1),
        (40_000_000, {"max_steps": 10_000, "batch_tokens": 2000}, 0.5),
        (40_000_000, {"max_epochs": 0.5}, 1),
        (2_000_000, {"max_minutes": 1}, 1),
    ],
)
def test_of_much_text_the_share_that_the_budget_covers_is_selected(tokens, budget, share):
    config = load_config({"output": "run", "data": DATA, "training": budget})
    assert choose_selected_share(config, Workload(tokens, 150_000, 2)) == share


@pytest.mark.parametrize(
    ("tokens", "minutes", "width", "inner"),
    [(40e6, 5, 192, 0), (40e6, 30, 192, 768), (40e6, 120, 256, 1024), (500_000, 30, 256, 0)],
)
def test_a_long_run_on_much_text_gets_feed_forward_layers_before_width(
    tokens, minutes, width, inner
):
    model = recipe(int(tokens), max_minutes=minutes).model
    assert (model.hidden_size, model.feed_forward_size) == (width, inner)


def test_selection_leaves_the_default_budget_as_it_is():
    whole, selected = recipe(100_000_000), recipe(44_000_000, selected_share=0.44)
    assert selected.training.budget == whole.training.budget
