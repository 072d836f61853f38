import pytest

import challenge


@pytest.fixture
def read(tmp_path):
    """Loads text from a file whose name says nothing of its format."""

    def read(text):
        path = tmp_path / "record"
        path.write_text(text, encoding="utf-8")
        return challenge.load(path)

    return read
