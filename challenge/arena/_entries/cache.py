"""Keeps what is built from entries in the user's cache folder."""

import hashlib
import itertools
import json
import os
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from challenge.arena._errors import EntryError
from challenge.arena._stored import read_json, reading, typed

_RECORD = "inputs.json"


def cached(inputs: object, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills. It runs only if these inputs have not been seen before."""
    key = hashlib.sha256(repr((inputs, platform.system(), platform.machine())).encode())
    folder = home() / key.hexdigest()[:32]
    if folder.exists():
        return folder
    draft = new_folder("draft-")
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


def new_folder(prefix: str) -> Path:
    """An empty one in the cache, for the caller to remove."""
    try:
        home().mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=prefix, dir=home()))
    except OSError as error:
        raise EntryError(
            f"cannot build entries in {home()} ({error.strerror}): "
            "set XDG_CACHE_HOME to a folder that you can write to"
        ) from None


def cached_while_unchanged(inputs: object, build: Callable[[Path], Iterable[Path]]) -> Path:
    """The same, where `build` returns further files, and must run again if one of them changes."""

    def build_and_record(folder: Path) -> None:
        digests = {str(path): file_digest(path) for path in sorted(build(folder))}
        (folder / _RECORD).write_text(json.dumps(digests))

    changes: dict[str, str | None] = {}
    for attempt in itertools.count():
        folder = cached((inputs, changes, attempt), build_and_record)
        recorded = recorded_inputs(folder)
        current = {name: file_digest(Path(name)) for name in recorded}
        if current == recorded:
            break
        changes |= current
    return folder


def recorded_inputs(folder: Path) -> dict[str, str | None]:
    with reading(folder / _RECORD):
        return typed(read_json(folder / _RECORD), dict)


def file_digest(path: Path) -> str | None:
    """None if there is no such file to read."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while part := file.read(1 << 20):
                digest.update(part)
    except OSError:
        return None
    return digest.hexdigest()


def home() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache, "programmers-challenge", "entries").absolute()
