"""An entry that is an Othello program, and speaks the NBoard protocol."""

import os
import re
from dataclasses import dataclass
from typing import ClassVar

from challenge.arena._entries.entry import GtpEntry
from challenge.arena._errors import EntryError

_CD = re.compile(r"cd\s+(['\"]?)(.+)\1")


@dataclass(frozen=True)
class NboardEntry(GtpEntry):
    """Written and identified as a GTP engine is. The set-up `cd FOLDER` is for the referee."""

    protocol: ClassVar[str] = "nboard"

    @property
    def identity(self) -> object:
        return self.protocol, super().identity

    @property
    def commands(self) -> list[str]:
        return [line for line in self.setup if not _CD.fullmatch(line)]

    def find_folder(self) -> str:
        """Where it runs. Othello's programs read their weights from there."""
        named = [match[2] for match in map(_CD.fullmatch, self.setup) if match]
        folder = os.path.abspath(os.path.expanduser(named[-1] if named else "."))  # noqa: PTH100, PTH111
        if not os.path.isdir(folder):  # noqa: PTH112
            raise EntryError(f"nboard: {folder} is not a folder")
        return folder
