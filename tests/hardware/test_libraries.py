import sys

import pytest

from seq2rnn.hardware.libraries import explaining_broken_imports


@pytest.mark.parametrize("fault", ["AttributeError('no\\nmore')", "OSError('no')"])
def test_a_library_that_fails_to_import_gets_one_line(
    command, tiny_config, tmp_path, monkeypatch, fault
):
    (tmp_path / "keras.py").write_text(f"raise {fault}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "keras", raising=False)
    last_line = command("fit", tiny_config, fails=True).splitlines()[-1]
    assert last_line.startswith("Error: The library keras cannot be imported (")
    assert "Error: no). Install seq2rnn again" in last_line


def test_a_fault_of_our_own_is_not_blamed_on_a_library():
    with pytest.raises(ZeroDivisionError), explaining_broken_imports():
        divmod(1, 0)
