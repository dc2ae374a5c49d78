import io
import os
import sys
import threading
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.errors import UserError
from seq2rnn.files.compression import CHUNK_BYTES
from seq2rnn.files.lines import (
    MAX_BURST_LINES,
    MAX_LINE_BYTES,
    lines_of,
    read_aligned,
    read_bursts,
    read_lines,
)
from seq2rnn.files.opening import File, find_files

LINES = ["Grüße aus Köln", "", " 你好\t世界 "]
TEXT = "\n".join(LINES) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None):
        path = tmp_path / "我的 text.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_lines(path, encoding))

    return read


class Pipe(io.RawIOBase):
    """Delivers each of the pieces in a read of its own."""

    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = next(self.pieces, b"")
        buffer[: len(piece)] = piece
        return len(piece)


def trickle(content):
    return io.BufferedReader(Pipe(bytes([byte]) for byte in content))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("last_end", [True, False])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_line_ends_and_byte_order_marks_change_nothing(read, end, last_end, encoding):
    content = ("\ufeff" + end.join(LINES) + end * last_end).encode(encoding)
    assert read(content) == LINES
    assert list(lines_of(File("pipe", lambda: trickle(content)), None)) == LINES


@pytest.mark.parametrize("inside", "\r\u2028\u2029\x85\f\v\x1c")
def test_other_breaks_stay_inside_their_line(read, inside):
    assert read(f"a{inside}b\nc{inside}d") == [f"a{inside}b", f"c{inside}d"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_survive_the_edges_of_chunks(read, end):
    lines = [f"第{number}行" * 9 for number in range(15_000)]
    assert len("".join(lines).encode()) > MAX_LINE_BYTES + CHUNK_BYTES
    assert read(end.join(lines) + end) == lines


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\n"))))
def test_n_lines_in_give_n_lines_out(lines):
    content = "".join(f"-{line}-\n" for line in lines).encode()
    file = File("text", lambda: io.BufferedReader(io.BytesIO(content)))
    assert [line[1:-1] for line in lines_of(file, None)] == lines


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_bytes_that_are_not_utf8_need_an_encoding(read, end):
    content = (f"plain{end}" * 50_000 + f"café{end}").encode("latin-1")
    with pytest.raises(UserError, match=r"text.txt, line 50001: .*0xe9.*`encoding`.*--encoding"):
        read(content)
    assert read(content, "latin-1")[-1] == "café"


def test_the_setting_holds_even_for_bytes_that_could_be_utf8(read):
    assert read("café", "latin-1") == ["cafÃ©"]


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman", "utf_16_be", "utf-32-be", "utf-8-sig"])
def test_pythons_names_are_known(read, encoding):
    assert read("Grüße".encode(encoding), encoding) == ["Grüße"]


def test_a_change_of_encoding_within_a_file_is_refused(read):
    with pytest.raises(UserError, match=r"line 50001: this is not utf-8 text.*Save it as UTF-8"):
        read("café\n".encode() * 50_000 + "café\n".encode("latin-1"))


def test_latin1_keeps_the_signs_that_windows_adds(read):
    assert read("“5 €” café".encode("cp1252"), "latin-1") == ["“5 €” café"]


def test_a_byte_order_mark_outranks_the_setting(read):
    assert read(TEXT.encode("utf-8-sig"), "latin-1") == LINES


def test_utf16_without_a_mark_needs_an_encoding(read):
    content = "one\ntwo\n".encode("utf-16-le")
    with pytest.raises(UserError, match="utf-16-le"):
        read(content)
    assert read(content, "utf-16-le") == ["one", "two"]


def test_utf32_is_not_taken_for_utf16(read):
    with pytest.raises(UserError, match=r"zero bytes.*Save it as UTF-8"):
        read("\ufeffone\ntwo\n".encode("utf-32-le"))


def test_an_error_far_into_a_file_of_utf16_has_its_line(read):
    with pytest.raises(UserError, match="line 100001"):
        read(("\ufeff" + "ab\n" * 100_000).encode("utf-16-be") + b"\xdc\x00\x00a")


def test_a_run_of_zero_bytes_is_not_text(read):
    with pytest.raises(UserError, match="zero bytes"):
        read("pairs.tsv" + "\0" * 91 + "plain\n" * 9000)


def test_a_stray_zero_byte_is_let_through(read):
    assert read("a\0b\n") == ["a\0b"]


def test_a_character_cut_in_half_is_an_error(read):
    with pytest.raises(UserError, match="line 2"):
        read("一\n二".encode()[:-1])


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding_is_named(read, encoding):
    with pytest.raises(UserError, match=f"'{encoding}' is not a known encoding"):
        read(TEXT, encoding)


@pytest.mark.parametrize("encoding", [None, "latin-1"])
def test_an_image_is_not_text_in_any_encoding(read, encoding):
    with pytest.raises(UserError, match=r"text\.txt is in the format PNG"):
        read(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", encoding)


def test_a_line_may_reach_the_limit_but_not_pass_it(read):
    assert len(read("a\n" + "x" * MAX_LINE_BYTES + "\nb")) == 3
    with pytest.raises(UserError, match=r"line 2: .*limit of 1 MB"):
        read("a\n" + "长" * (MAX_LINE_BYTES // 3 + 1) + "\nb")


def test_an_endless_line_is_refused():
    endless = io.BufferedReader(Pipe(repeat(b"x" * 4096)))
    with pytest.raises(UserError, match=r"line 1: .*limit of 1 MB"):
        list(lines_of(File("pipe", lambda: endless), None))


def test_a_file_comes_in_big_bursts(tmp_path):
    (tmp_path / "many").write_text("line\n" * (MAX_BURST_LINES + 7))
    bursts = read_bursts(*find_files(tmp_path / "many"))
    assert [len(burst) for burst in bursts] == [
        MAX_BURST_LINES,
        7,
    ]


def test_standard_input_gives_each_line_as_it_comes(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        bursts = read_bursts(*find_files("-"))
        for typed, expected in [(b"a\n", ["a"]), (b"\nb\r\nc", ["", "b"]), (b"d\n", ["cd"])]:
            os.write(writing, typed)
            assert next(bursts) == expected
        os.close(writing)
        assert list(bursts) == []
        assert not stdin.closed


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_loses_nothing(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[TEXT.encode()], daemon=True).start()
    assert list(read_lines(pipe)) == LINES


def test_aligned_files_must_be_equally_long(tmp_path):
    for name, text in {"a": "1\n2\n", "b": "3\n4", "c": "5\n6\n7\n8\n"}.items():
        (tmp_path / name).write_text(text)
    assert read_aligned([tmp_path / "a", tmp_path / "b"]) == [["1", "2"], ["3", "4"]]
    with pytest.raises(UserError, match=r"a has 2, .*c has 4, .*b has 2"):
        read_aligned([tmp_path / name for name in "acb"])


@pytest.mark.parametrize(("encoding", "text"), [("iso-2022-kr", "한국어"), ("hz-gb-2312", "中文")])
def test_an_encoding_that_browsers_refuse_is_read(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert list(read_lines(tmp_path / "a.txt", encoding)) == [text]
