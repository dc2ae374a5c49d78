from seq2rnn.messages.quoting import excerpt, listing


def test_a_text_is_cut_after_eighty_characters():
    assert excerpt("a" * 80) == f"'{'a' * 80}'"
    assert excerpt("a" * 81) == f"'{'a' * 80}...'"


def test_a_list_is_cut_after_twenty_items():
    twenty = ", ".join(["'a'"] * 20)
    assert listing([]) == "none"
    assert listing(["a"] * 20) == twenty
    assert listing(["a"] * 21) == f"{twenty} and 1 more"
