import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """Finds a public corpus's folder in $SEQ2RNN_DATA, and skips the test without it."""
    root = Path(os.environ.get("SEQ2RNN_DATA", "unset")).absolute()

    def find(name):
        if not (root / name).is_dir():
            pytest.skip(f"needs the folder {name} in $SEQ2RNN_DATA")
        return root / name

    return find
