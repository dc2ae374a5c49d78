import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.layers.dropout import Dropout
from seq2rnn.layers.embedding import Embedding
from seq2rnn.models.embedding import embed


@pytest.mark.parametrize(("setting", "whole"), [("word_dropout", 0.5), ("embedding_dropout", 0)])
def test_word_dropout_drops_whole_vectors_and_embedding_dropout_entries(setting, whole):
    architecture = Architecture(embedding_size=32, hidden_size=1, **{setting: 0.5})
    ids, dropout = tf.zeros([20, 50], tf.int32), Dropout(tf.constant([1, 1], tf.int64))
    dropped = np.equal(embed(Embedding(1, 32), ids, architecture, dropout), 0)
    assert dropped.mean() == pytest.approx(0.5, abs=0.05)
    assert dropped.all(2).mean() == pytest.approx(whole, abs=0.05)


def test_training_without_dropout_projects_each_piece_once_and_has_the_plain_gradient():
    embedding, ids, seen = Embedding(5, 4), tf.constant([[1, 3, 1], [3, 3, 0]]), []
    architecture = Architecture(embedding_size=4, hidden_size=1)

    def gradient(xla):
        def project(embedded):
            seen.append(embedded.shape[:-1])
            return tf.tanh(embedded)

        dropout = Dropout(tf.constant([1, 1], tf.int64), xla)
        with tf.GradientTape() as tape:
            projected = embed(embedding, ids, architecture, dropout, project)
            loss = projected * tf.reshape(tf.range(24.0), [2, 3, 4])
        return tf.convert_to_tensor(tape.gradient(loss, embedding.table.value))

    np.testing.assert_allclose(gradient(xla=False), gradient(xla=True), rtol=1e-5)
    assert seen == [(3,), (2, 3)]
