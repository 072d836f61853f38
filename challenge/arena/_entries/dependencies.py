"""The files that decide how an entry plays: those that its compiler read, and those that it uses.

observer.c, or else python_host.py, appends a record to a trace for each file that an entry uses:
a letter, the path and a zero byte. The letters are r (read, or tried to), w (wrote), u (opened for
both), t (tested for) and l (listed). A relative path follows its folder and "/./".
"""

# ruff: noqa: PTH100, PTH113 (Path's absolute keeps "..", and its is_file may raise)
import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

import challenge
from challenge.arena._entries import cache
from challenge.arena._entries.build import build_entry
from challenge.arena._entries.depfile import environment_words, without_folders
from challenge.arena._entries.entry import Entry, FileEntry, GtpEntry

# Letters and paths. A u has become r or w, and c is for a file that changed as it was being read.
Uses = set[tuple[str, str]]

_SYSTEM = (
    *("/dev/", "/etc/", "/proc/", "/sys/", "/var/cache/", "/Applications/", "/Library/"),
    *(
        f"{root}/{name}/"
        for root in ("", "/usr", sys.prefix, sys.base_prefix)
        for name in ("bin", "include", "lib", "lib32", "lib64", "share", "pyvenv.cfg")
    ),
    f"{Path(challenge.__file__).parent}/",
)
_BUILT_BY_CC = "c", "c32", "cython"
_PYTHONS_OWN = re.compile(
    r"/(__pycache__|(site|dist)-packages|lib/python3[\d.]*)/|\.cpython-.*\.pyc"
)


def compiler_flags(entry: Entry) -> list[str]:
    """Without the folders to search, which may move."""
    if not isinstance(entry, FileEntry) or entry.language not in _BUILT_BY_CC:
        return []
    is_cxx = entry.language != "cython" and entry.sources.origin.suffix != ".c"
    return without_folders(environment_words("CXXFLAGS" if is_cxx else "CFLAGS"))


def build_inputs(game: str, entry: Entry) -> list[Path]:
    """The headers and libraries that were built in, other than the system's."""
    if not isinstance(entry, FileEntry) or entry.language not in _BUILT_BY_CC:
        return []
    inputs = cache.recorded_inputs(build_entry(game, entry).parent)
    return [Path(file) for file in inputs if os.path.isfile(file) and _is_own(file)]


class Trace:
    """What one entry does with files during one game. It is kept in an empty folder."""

    def __init__(self, entry: Entry, folder: Path, observer: Path | None) -> None:
        self._entry, self._file = entry, folder / "trace"
        self._file.touch()
        self._began = self._file.stat().st_mtime
        self.variables = {"CHALLENGE_TRACE" if observer else "CHALLENGE_AUDIT": str(self._file)}
        if observer:
            (folder / "observer").symlink_to(observer)  # The cache's path may have spaces.
            self.variables["LD_PRELOAD"] = f"{os.getenv('LD_PRELOAD', '')} {folder}/observer"
            # A sanitized program would refuse to start behind another library.
            options = os.getenv("ASAN_OPTIONS", "")
            self.variables["ASAN_OPTIONS"] = f"{options}:verify_asan_link_order=0"

    def uses(self) -> Uses:
        entry, here = self._entry, f"{Path.cwd()}/./"
        records = set(os.fsdecode(self._file.read_bytes()).split("\0")[:-1])
        uses = {(record[:1], record[1:].removeprefix(here)) for record in records}
        ours = self._file.parent, cache.home(), cache.home().resolve()
        skipped = tuple(f"{folder}/" for folder in ours)
        if isinstance(entry, FileEntry):  # Its sources are in its identity.
            skipped += tuple(f"{entry.sources.root / name}/" for name in entry.sources.files)
        elif isinstance(entry, GtpEntry):  # A static program leaves no trace.
            words = [*entry.command[1:], *" ".join(entry.setup).split()]
            named = filter(os.path.isfile, (word.rpartition("=")[2] for word in words))
            seen = {os.path.realpath(path) for _, path in uses}
            uses |= {("u", path) for path in named if os.path.realpath(path) not in seen}
        return {(self._settled(kind, path), path) for kind, path in uses if _is_own(path, skipped)}

    def _settled(self, kind: str, path: str) -> str:
        if kind == "t" and path.endswith((".py", ".so")):
            kind = "r"  # Python tests for a module, and then loads it from elsewhere.
        with suppress(OSError):
            if os.path.isfile(path) and self._began <= Path(path).stat().st_mtime <= time.time():
                return {"u": "w", "r": "c"}.get(kind, kind)
        return "r" if kind == "u" else kind


def _is_own(path: str, skipped: tuple[str, ...] = ()) -> bool:
    whole = f"{os.path.abspath(path)}/"
    return not whole.startswith(_SYSTEM + skipped) and not _PYTHONS_OWN.search(whole)
