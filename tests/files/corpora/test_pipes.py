def test_three_bars_separate_the_sides(read):
    content = "Yes, sir. ||| Jawohl.\nA | B |||C\tD\n\nNo. ||| Nein.\n"
    assert read("a.txt", content) == [("Yes, sir.", "Jawohl."), ("A | B", "C\tD"), ("No.", "Nein.")]


def test_bars_in_a_cell_of_a_tsv_file_are_text(read):
    assert read("a.txt", "a ||| b\tc\nd\te\n") == [("a ||| b", "c"), ("d", "e")]
