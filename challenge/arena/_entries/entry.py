"""The kinds of entry. Each pickles with all that another machine needs to play it.

An entry's `identity` is plain values that differ whenever its play might. Results folders keep a
digest of it, so it must stay the same from one release to the next.
"""

from __future__ import annotations

import hashlib
import inspect
import os
import re
import shlex
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from challenge._core.types import AnyMove
from challenge.arena._entries.sources import Sources
from challenge.arena._errors import EntryError

_GAME_FOLDERS = "/usr/games", "/usr/local/games"
_SCRIPT_SUFFIXES = {".jar", ".js", ".lua", ".pl", ".py", ".rb", ".sh"}
# Up to the first semicolon that a shell would not take for quoted.
_COMMAND_LINE = re.compile(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^;])*""", re.DOTALL)


@dataclass(frozen=True)
class EntryWeights:
    path: str
    """Only for messages: the file is read once, when the contest starts."""
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class BuiltinEntry:
    name: str
    nodes: int | None = None
    seconds: float | None = None
    weights: EntryWeights | None = None
    level: str | None = None

    @property
    def identity(self) -> object:
        content = [hashlib.sha256(self.weights.data).hexdigest()] if self.weights else []
        return self.name, self.nodes, self.seconds, *content, *filter(None, [self.level])


@dataclass(frozen=True)
class FileEntry:
    language: str
    """python, cython, pascal, library, c or c32; the last two include C++."""
    sources: Sources

    @property
    def is_32_bit(self) -> bool:
        is_elf32 = self.sources.files[self.sources.main].startswith(b"\x7fELF\x01")
        return self.language == "c32" or is_elf32

    @property
    def identity(self) -> object:
        return self.language, self.sources.digest


@dataclass(frozen=True)
class GtpEntry:
    protocol: ClassVar[str] = "gtp"
    command: tuple[str, ...]
    setup: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> GtpEntry:
        """`COMMAND`, or `COMMAND; SET-UP; SET-UP`."""
        match = _COMMAND_LINE.match(text)
        assert match
        try:
            command = shlex.split(match[0])
        except ValueError as error:
            raise EntryError(f"{cls.protocol}:{text}: {str(error).lower()}") from None
        if not command:
            raise EntryError(f"{cls.protocol}: needs the command that starts the engine")
        setup = (line.strip() for line in re.split(r"[;\n]", text[match.end() :]))
        return cls(tuple(command), tuple(filter(None, setup)))

    @property
    def identity(self) -> object:
        # Other files on the command line may be logs, which change without changing the engine.
        scripts = [Path(word) for word in self.command if Path(word).suffix in _SCRIPT_SUFFIXES]
        files = [Path(self.find_program()), *filter(os.path.isfile, scripts)]
        contents = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
        return self.command, self.setup, contents

    def find_program(self) -> str:
        folders = os.pathsep.join([*os.get_exec_path(), *_GAME_FOLDERS])
        program = shutil.which(os.path.expanduser(self.command[0]), path=folders)  # noqa: PTH111
        if program is None:
            raise EntryError(
                f"{self.protocol}: {self.command[0]} is not found, or is not a program"
            )
        return program


@dataclass(frozen=True)
class Agent:
    """An entry that is a function in this process, such as a network's policy.

    Args:
        name: what the results call it.
        choose: gets a copy of the board, with its own side to move, and returns a move.

    Raises:
        TypeError: the name is not a string, or `choose` cannot be called.
        ValueError: the name is blank, or cannot be printed.

    >>> from challenge import arena
    >>> first = arena.Agent("first", lambda board: board.legal_moves()[0])
    >>> arena.play_game("hex", first, "random", size=5).moves[0]
    (0, 0)
    """

    __module__ = "challenge.arena"

    name: str
    choose: Callable[[Any], AnyMove]

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not callable(self.choose):
            raise TypeError("an Agent takes a name, and a function from a board to a move")
        if not (self.name.strip() and self.name.isprintable()):
            raise ValueError(f"{self.name!r:.40} will not do as an agent's name")


@dataclass(frozen=True)
class AgentEntry:
    agent: Agent

    @property
    def identity(self) -> object:
        source = None
        with suppress(OSError, TypeError):  # It was typed at a prompt, or is no plain function.
            source = "".join(inspect.getsource(self.agent.choose).split())
        is_lambda = getattr(self.agent.choose, "__name__", "") == "<lambda>"
        # A lambda's source is its whole line, which may hold the contest's other terms.
        return "agent", self.agent.name, None if is_lambda else source


@dataclass(frozen=True)
class BrokenEntry:
    """What could not be read. It is reported together with those that do not build or start."""

    reason: str

    @property
    def identity(self) -> object:
        return None


Entry = BuiltinEntry | FileEntry | GtpEntry | AgentEntry | BrokenEntry


@dataclass(frozen=True)
class Entrant:
    """An entry as a contest's results know it."""

    name: str
    spec: str
    """The entry as it was given."""
    digest: str
    """Of its own source or program. Moving its file does not change it."""
