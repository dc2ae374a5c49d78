import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.config.loading import load_config
from seq2rnn.config.recipe import Workload, resolve
from seq2rnn.config.schema import Config

DATA = {"source_language": "en", "target_language": "de", "train": "toy:train"}


def recipe(target_tokens, model=None, **training):
    config = load_config({"output": "run", "data": DATA, "model": model, "training": training})
    return resolve(config, Workload(target_tokens, 150_000, cores=2))


def test_more_epochs_get_more_dropout_and_more_work_a_wider_model():
    short, long = (recipe(500_000, max_minutes=minutes).model for minutes in (1, 120))
    assert short.dropout < long.dropout
    assert short.hidden_size < long.hidden_size
    assert recipe(30_000, max_minutes=120).model.hidden_size < long.hidden_size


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
