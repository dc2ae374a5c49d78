import numpy as np
import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.models.base import Vocabularies
from seq2rnn.models.ensemble import Ensemble
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.models.translation import TranslationModel

END = 1
SOURCE = PaddedBatch(tf.constant([[4, 7, END]]), tf.constant([3]))
TARGET = PaddedBatch(tf.constant([[3, 8, 5, END]]), tf.constant([4]))


def member(shortlist, **shape):
    vocabularies = Vocabularies(10, 10, shortlist=shortlist)
    return TranslationModel(Architecture(embedding_size=4, **shape), vocabularies)


def test_forced_or_free_an_ensemble_gives_the_mean_of_unlike_members_probabilities():
    members = [member([END, 3, 5], hidden_size=6), member([END, 3, 8], hidden_size=3, cell="lstm")]
    expected = np.mean([np.exp(-one.score(SOURCE, TARGET).loss[0]) for one in members], 0)
    ensemble = Ensemble(members)
    np.testing.assert_allclose(np.exp(-ensemble.score(SOURCE, TARGET).loss[0]), expected, rtol=1e-4)
    called = ensemble([SOURCE.ids, TARGET.ids])[0].numpy()[range(4), TARGET.ids[0]]
    np.testing.assert_allclose(np.exp(called), expected, rtol=1e-4)

    step, state = ensemble.start_decoding(SOURCE, ensemble.lookup_tables())
    pieces = TARGET.ids[0].numpy()
    for previous, piece, probability in zip([END, *pieces[:-1]], pieces, expected, strict=True):
        logits, state = step(tf.constant([previous]), tf.constant([0]), state)
        column = ensemble.shortlist.column[piece]
        np.testing.assert_allclose(tf.nn.softmax(logits)[0, column], probability, rtol=1e-4)
