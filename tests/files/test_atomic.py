import errno
from pathlib import Path

import pytest

from seq2rnn import UserError
from seq2rnn.files.atomic import locked, replacing, write_text


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_text(tmp_path / "file", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "file") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("old", "new"):
        with replacing(tmp_path / "folder") as draft:
            draft.mkdir()
            (draft / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["folder", "new"]


def test_a_link_and_a_files_permissions_are_kept(tmp_path):
    (tmp_path / "file").touch(mode=0o600)
    (tmp_path / "link").symlink_to("file")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "file").read_text() == "new"
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600


def test_a_place_that_cannot_be_written_is_a_users_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=r"Could not write .*file/inside"):
        write_text(tmp_path / "file" / "inside", "text")


def test_a_file_that_is_open_elsewhere_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()], Path.replace

    def refusing(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr("seq2rnn.files.atomic._PAUSES", [0])
    monkeypatch.setattr(Path, "replace", refusing)
    write_text(tmp_path / "file", "new")
    assert (tmp_path / "file").read_text() == "new" and not refusals


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS])
def test_a_file_system_without_locks_gets_a_warning(tmp_path, monkeypatch, printed, number):
    def flock(*_):
        raise OSError(number, "no locks")

    (tmp_path / ".lock").touch()
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    with locked(tmp_path, wait=False) as held:
        assert held and "has no locks" in printed.readouterr().err
