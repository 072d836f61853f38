"""Keeps digests of the files that entries depend on, so that a contest resumes with the same."""

# ruff: noqa: PTH100, PTH110, PTH112, PTH113, PTH208 (Path's methods may raise)
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from challenge.arena._entries.cache import file_digest
from challenge.arena._entries.dependencies import Uses, build_inputs, compiler_flags
from challenge.arena._entries.entry import Entry, FileEntry
from challenge.arena._stored import FORMAT, typed, versioned_json, write_json


class Fingerprints:
    """Each file as it was when an entry first used it. What entries write is not compared."""

    def __init__(self, path: Path, game: str, entries: Mapping[str, Entry], own: set[Path]) -> None:
        self._path, self._own = path, {str(file.resolve()) for file in own}
        self._entries = {name: _unplayed(game, entry) for name, entry in entries.items()}

    def resume(self, names: Iterable[str]) -> dict[str, str]:
        """Take over what earlier runs saw of these entries. Gives what has changed, for each."""
        if not self._path.exists():
            return {}
        changes: dict[str, str] = {}
        with versioned_json(self._path) as data:
            stored = typed(data["entries"], dict)
            for name in names:
                old, new = stored[name], self._entries[name]
                for part in sorted({*typed(old["build"], dict), *new["build"]}):
                    if old["build"].get(part) != new["build"].get(part):
                        changes.setdefault(name, part)
                for use, state in typed(old["files"], dict).items():
                    new["files"][use[:2] + _moved(use[2:], old["home"], new["home"])] = state
            return dict(self._changed_files()) | changes

    def forget(self, name: str) -> None:
        """A resubmitted entry starts afresh."""
        self._entries[name]["files"].clear()

    def add(self, uses: Iterable[tuple[str, Uses]]) -> None:
        is_new = False
        for name, used in uses:
            files = self._entries[name]["files"]
            for kind, path in sorted(used):
                use = f"{'r' if kind == 'c' else kind} {path}"
                is_temporary = ("w", path) in used and not os.path.exists(path)
                is_on_the_way = kind in "rt" and os.path.isdir(path)  # as each parent folder is
                if not (use in files or is_temporary or is_on_the_way):
                    files[use], is_new = _state(kind, path), True
        if is_new:
            self.save()

    def save(self) -> None:
        write_json(self._path, {"format": FORMAT, "entries": self._entries})

    def _changed_files(self) -> Iterator[tuple[str, str]]:
        uses = [(name, use) for name, entry in self._entries.items() for use in entry["files"]]
        written = self._own | {os.path.realpath(use[2:]) for _, use in uses if use[:1] == "w"}
        # A game that was cut short may have left one more of a numbered series of logs.
        series = {re.sub(r"\d+", "0", path) for path in written}
        for name, use in uses:
            kind, path, old = use[:1], use[2:], self._entries[name]["files"][use]
            real = os.path.realpath(path)
            if kind == "l":
                for file in sorted(set(old) ^ set(_state(kind, path))):
                    if re.sub(r"\d+", "0", f"{real}/{file}") not in series:
                        yield name, f"{os.path.abspath(path)}/{file}"
            elif real not in written and old != _state(kind, path):
                yield name, os.path.abspath(path)


def _unplayed(game: str, entry: Entry) -> dict[str, Any]:
    build = {"the compiler's flags": compiler_flags(entry)}
    for file in build_inputs(game, entry):  # By their bare names, so that they may move.
        build[file.name] = sorted([*build.get(file.name, []), file_digest(file) or ""])
    home = entry.sources.origin.parent if isinstance(entry, FileEntry) else Path.cwd()
    return {"home": str(home), "build": build, "files": {}}


def _state(kind: str, path: str) -> Any:
    if kind == "l":
        with suppress(OSError):
            return sorted(name for name in os.listdir(path) if not name.startswith((".", "__pyc")))
        return []
    if kind == "r" and os.path.isfile(path):
        return file_digest(Path(path))
    return "changed during a game" if kind == "c" else os.path.exists(path)


def _moved(path: str, old_home: str, home: str) -> str:
    """Where a file is now, if it has moved with its entry."""
    if home == old_home or not Path(path).is_absolute():
        return path
    relative = os.path.relpath(path, old_home)
    moved = os.path.abspath(Path(home, relative))
    return moved if not relative.startswith("..") or os.path.exists(moved) else path
