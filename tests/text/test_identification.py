import zlib

import numpy as np

from seq2rnn.text.identification import BUCKETS, _ngrams, _trigrams


def test_the_ngrams_of_many_texts_are_those_of_each_text_alone():
    texts = ["The dog runs.", "", "请输入密码", "12", "Der Bär läuft. " * 30]
    for text, vector in zip(texts, _ngrams(texts), strict=True):
        grams = {trigram[start:] for trigram in _trigrams([text]) for start in range(3)}
        marked = np.isin(range(BUCKETS), [zlib.crc32(gram) % BUCKETS for gram in grams])
        np.testing.assert_allclose(vector, marked / np.linalg.norm(marked), rtol=1e-6)
