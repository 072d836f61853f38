from tests.arena.conftest import entry_cache

__all__ = ["entry_cache"]
