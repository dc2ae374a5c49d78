from seq2rnn.inference.near_matches.aligning import _words_of_pieces


def test_every_piece_of_a_word_lies_in_it_also_a_lone_space_or_a_byte(translator):
    tokenizer, text = translator.pipeline.tokenizers.target, "жук und жук"
    ids = tokenizer.encode(text)
    assert len(tokenizer.encode("жук")) == 7  # A space and six bytes
    pieces_of_words = _words_of_pieces(tokenizer, ids, text).sum(0)
    assert pieces_of_words.tolist() == [7, len(ids) - 14, 7]
