"""These fixtures need no TensorFlow, so their tests can also run under the sanitizers."""

import os

import numpy as np
import pytest

from seq2rnn.decoding.engines.native import library
from seq2rnn.decoding.engines.native.packing import PackedModel
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.text.vocabulary import learn_model


@pytest.fixture(params=library.usable_processors() or [None])
def kernel(request):
    """The kernel for each kind of processor that this machine can stand for."""
    if not request.param:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the native engine")
    return library.open_kernel(request.param)


class RandomModel(PackedModel):
    """It makes up each weight that the kernel asks for."""

    def _weight(self, name, *shape):
        chance = np.random.default_rng(list(name.encode()))
        scale = shape[0] ** -0.5 if name.endswith("kernel") else 0.3
        weight = chance.normal(name.endswith("gain"), scale, shape).astype(np.float32)
        return self.weights.setdefault(name, weight)


@pytest.fixture(scope="session")
def random_model():
    """Gives a spec and weights. No width is a multiple of a vector's."""
    letters = np.random.default_rng(0).choice(list("abcdefgh  "), (300, 40))
    joint, other = (
        Tokenizer(learn_model(list(map("".join, letters)), "bpe", size, verbatim=False))
        for size in (701, 333)
    )

    def make(is_joint=True, **model):
        settings = {
            "source_language": "en",
            "target_language": "de",
            "model": {"embedding_size": 37, "hidden_size": 67, "attention_size": 19} | model,
            "shortlist": range(joint.size - 6),
        }
        tokenizers = Tokenizers(joint if is_joint else other, joint)
        spec = ModelSpec(ModelMetadata.from_stored(settings), tokenizers)
        return spec, RandomModel(spec, {}, spec.shortlist).weights

    return make
