"""The command that starts a file entry's host, with all that it loads built."""

import os
import sys
from pathlib import Path

from challenge import get_include
from challenge.arena._entries import build_c, prototype
from challenge.arena._entries.build import build_entry, stored_copy
from challenge.arena._entries.entry import FileEntry
from challenge.arena._referee.players.player import PlayerConfig

SANITIZER_STATUS = 86
"""With which a debugging build exits when it cannot go on."""

_PYTHON_HOST = Path(prototype.__file__).with_name("python_host.py")
_PACKAGES = get_include()
_SANITIZERS = {
    "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:halt_on_error=0:detect_leaks=0:print_legend=0"
    ":handle_abort=1:handle_sigill=1:handle_sigtrap=1:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def host_command(entry: FileEntry, config: PlayerConfig, folder: Path | None) -> list[str]:
    """`folder` holds a copy of the entry, if it is a folder."""
    game, sources, built, debug = config.game, entry.sources, config.context.built, config.debug
    origin = folder / sources.main if folder else sources.origin
    limits, shape = (config.storage, config.seed), prototype.shape(game)
    python = [sys.executable, "-uB", _PYTHON_HOST, *limits, _PACKAGES, origin]
    if entry.language == "python":
        if debug:
            python.insert(1, "-Xfaulthandler")
        if folder and origin.with_name("__init__.py").exists():
            words = [*python, "package", game.prototype, shape]
        else:
            copy = origin if folder else stored_copy(entry)
            # The originals have their data files beside them, but may be edited during a contest.
            modules = (origin if folder or sources.are_in_place() else copy).parent
            words = [*python, "python", copy, modules, game.prototype, shape]
    elif entry.language == "cython":
        module = built(build_entry, game.name, entry, debug)
        words = [*python, "cython", module, built(build_c.build_host, False, debug, True)]
    else:
        is_ready = entry.language == "library"
        library = origin if is_ready and folder else built(build_entry, game.name, entry, debug)
        words = [built(build_c.build_host, entry.is_32_bit, debug), library, *limits]
        words += [game.prototype, shape.index("s")] if is_ready else []
    return [str(word) for word in words]


def host_variables(entry: FileEntry, config: PlayerConfig, folder: Path | None) -> dict[str, str]:
    variables = {"CHALLENGE_FOLDER": str(folder)} if folder else {}
    if folder and entry.language == "library":  # for the libraries that come with it
        places = (folder / entry.sources.main).parent, os.getenv("LD_LIBRARY_PATH")
        variables["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, filter(None, places)))
    if config.debug and entry.language != "python":
        variables |= _SANITIZERS
        if entry.language == "cython":  # Python itself was built without them.
            variables["LD_PRELOAD"] = build_c.sanitizer_library()
    return variables
