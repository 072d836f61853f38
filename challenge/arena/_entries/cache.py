"""Keeps what is built from entries in the user's cache folder."""

import hashlib
import os
import platform
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from challenge.arena._errors import EntryError


def cached(inputs: object, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills. It runs only if these inputs have not been seen before."""
    key = hashlib.sha256(repr((inputs, platform.system(), platform.machine())).encode())
    folder = _home() / key.hexdigest()[:32]
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=folder.parent))
    except OSError as error:
        raise EntryError(
            f"cannot build entries in {folder.parent} ({error.strerror}): "
            "set XDG_CACHE_HOME to a folder that you can write to"
        ) from None
    try:
        build(draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise someone else has just built the same.
                raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


def _home() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache, "programmers-challenge", "entries").absolute()
