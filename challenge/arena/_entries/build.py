"""Chooses how an entry that is not Python becomes a library for its host to load."""

from pathlib import Path

from challenge.arena._entries import build_c, build_cython, build_pascal
from challenge.arena._entries.cache import cached
from challenge.arena._entries.entry import FileEntry


def build_entry(game: str, entry: FileEntry, debug: bool = False) -> Path:
    """With `debug`, it has line numbers and checks at run time."""
    sources = entry.sources
    if entry.language == "cython":
        return build_cython.build_entry(game, sources, debug)
    if entry.language == "pascal":
        return build_pascal.build_entry(game, sources, debug)
    if entry.language == "library":
        return stored_copy(entry)
    return build_c.build_entry(game, sources, entry.is_32_bit, debug)


def stored_copy(entry: FileEntry) -> Path:
    """The entry's own file as it was read, among its others. The originals may change."""
    sources = entry.sources
    return cached((sources.digest, sources.main), sources.write) / sources.main
