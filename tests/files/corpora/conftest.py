import pytest

from seq2rnn.config.schema import Part
from seq2rnn.files.corpora.parts import read_pairs


@pytest.fixture
def read(tmp_path):
    """Writes a file and returns its pairs."""

    def read(name, content, languages=("en", "de"), **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_pairs(Part(path=str(path), **settings), languages))

    return read
