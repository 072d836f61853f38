import pytest


@pytest.fixture(autouse=True)
def entry_cache(tmp_path_factory, monkeypatch):
    """Compiled entries go to one temporary cache for the whole run, not to the user's."""
    cache = tmp_path_factory.getbasetemp() / "cache"
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    return cache
