"""The three kinds of entry. Each pickles with all that another machine needs to play it.

An entry's `identity` is plain values that differ whenever its play might. Results folders keep a
digest of it, so it must stay the same from one release to the next.
"""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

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

    @property
    def identity(self) -> object:
        content = [hashlib.sha256(self.weights.data).hexdigest()] if self.weights else []
        return self.name, self.nodes, self.seconds, *content


@dataclass(frozen=True)
class FileEntry:
    language: str
    """python, cython, c or c32; the last two include C++."""
    sources: Sources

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


Entry = BuiltinEntry | FileEntry | GtpEntry


@dataclass(frozen=True)
class Entrant:
    """An entry as a contest's results know it."""

    name: str
    spec: str
    """The entry as it was given."""
    digest: str
    """Of its own source or program. Moving its file does not change it."""
