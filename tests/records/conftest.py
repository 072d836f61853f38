import pytest

import challenge


@pytest.fixture
def read(tmp_path):
    """Loads text from a file whose name says nothing of its format."""

    def read(text, **options):
        path = tmp_path / "record"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return challenge.load(path, **options)

    return read


@pytest.fixture
def records(read, tmp_path):
    """The same, but with all that the record says."""

    def records(text, **options):
        read(text, **options)
        return list(challenge.records.read(tmp_path / "record", **options))

    return records
