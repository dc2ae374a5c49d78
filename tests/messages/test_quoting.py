from seq2rnn.messages.quoting import excerpt, for_shell, listing


def test_a_text_is_cut_after_eighty_characters():
    assert excerpt("a" * 80) == f"'{'a' * 80}'"
    assert excerpt("a" * 81) == f"'{'a' * 80}...'"


def test_a_list_is_cut_after_twenty_items():
    twenty = ", ".join(["'a'"] * 20)
    assert listing([]) == "none"
    assert listing(["a"] * 20) == twenty
    assert listing(["a"] * 21) == f"{twenty} and 1 more"


def test_a_suggested_command_is_quoted_for_the_systems_shell(monkeypatch):
    assert for_shell("fit", "my runs/a") == "fit 'my runs/a'"
    with monkeypatch.context() as patch:
        patch.setattr("os.name", "nt")
        quoted = for_shell(r"runs\a", r"my runs\a")
    assert quoted == r'runs\a "my runs\a"'
