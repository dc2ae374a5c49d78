from seq2rnn.evaluation.nearest import nearest_rows


def test_rare_words_count_for_more_than_common_ones_and_case_for_nothing():
    known = ["the man is in the house", "the dog is in the house", "a giraffe", "the man", "猫"]
    queries = ["THE DOG IS IN THE HOUSE!", "the giraffe is in", "the man.", "猫", ""]
    assert nearest_rows(known, queries) == [1, 2, 3, 4, 0]
