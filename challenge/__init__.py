"""Classic programming-contest problems in Cython, each working in one raw buffer."""

# Before anything slow, so that Ctrl-C during the command's start prints no traceback.
import challenge._core.interrupt as _interrupt  # noqa: F401

# isort: split
from importlib import import_module as _import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING as _TYPE_CHECKING

# Before the games, as it explains a package that has not been built.
from challenge._core.builds.dispatch import KERNEL

# isort: split
from challenge import accordion as accordion
from challenge import connect4 as connect4
from challenge import go as go
from challenge import hex as hex
from challenge import othello as othello
from challenge import router as router
from challenge._core.analysis.result import Analysis
from challenge._core.binding.calls import configure
from challenge._core.types import (
    MEGABYTE,
    PASS,
    IllegalMoveError,
    Line,
    Side,
    Solution,
    SolveProgress,
    StorageError,
)
from challenge.connect4 import ConnectFour
from challenge.go import Go
from challenge.hex import Hex
from challenge.othello import Othello
from challenge.records import load, save
from challenge.router import RouterRules

__version__ = "0.1.0"

# The game modules are left out: `hex` would shadow the builtin.
__all__ = [
    "KERNEL",
    "MEGABYTE",
    "PASS",
    "Analysis",
    "ConnectFour",
    "Go",
    "Hex",
    "IllegalMoveError",
    "Line",
    "Othello",
    "RouterRules",
    "Side",
    "Solution",
    "SolveProgress",
    "StorageError",
    "configure",
    "get_include",
    "load",
    "save",
]


def get_include() -> str:
    """The folder to put on Cython's include path, so that it finds challenge.prototypes.

    >>> import challenge, pathlib
    >>> pathlib.Path(challenge.get_include(), "challenge", "prototypes.pxd").exists()
    True
    """
    return str(_Path(__file__).parent.parent)


if _TYPE_CHECKING:
    from challenge import arena as arena
    from challenge import env as env
else:

    def __getattr__(name: str) -> object:
        # These load on first use, as they need third-party packages.
        if name in ("arena", "env"):
            return _import_module(f"challenge.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
