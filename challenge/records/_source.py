"""A record's content, read block by block, so that memory does not grow with the file."""

from __future__ import annotations

import codecs
import io
import itertools
import json
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from challenge._core.board.game import Game
from challenge._core.types import Size
from challenge.records import _text
from challenge.records._text import StrPath, source_name

BLOCK = 1 << 16
_LOOKAHEAD = 256
"""More characters than a pattern needs to see beyond its match."""


@dataclass
class Source:
    """The content, and what the user has said of it. It may be gone through any number of times."""

    file: IO[bytes]
    name: str
    folder: Path | None = None
    game: Game | None = None
    size: Size | None = None
    """For the games of Connect Four that name none."""
    encoding: str | None = None
    swap: bool = False
    """Whether the games of Hex have the swap rule."""

    @property
    def length(self) -> int:
        return self.file.seek(0, os.SEEK_END)

    def read(self, start: int, count: int) -> bytes:
        self.file.seek(start)
        return self.file.read(count)

    def byte_blocks(self, start: int = 0, count: int | None = None) -> Iterator[bytes]:
        while data := self.read(start, count or BLOCK):
            start += len(data)
            yield data

    def blocks(self) -> Iterator[str]:
        """What `decode` gives, in pieces that end with a line unless it is very long."""
        decoder = codecs.getincrementaldecoder(self._codec)("replace")
        lines, rest = io.IncrementalNewlineDecoder(decoder, translate=True), ""
        for index, data in enumerate(itertools.chain(self.byte_blocks(), [b""])):
            text = rest + lines.decode(data, final=not data).replace("\ufeff", "")
            body = text.rstrip("\x1a\0")
            if "\0" in body or (not index and "" < body[:1] < "\t"):
                raise ValueError("not a text file")
            is_last = self.length <= (index + 1) * BLOCK
            cut = len(body) if is_last else body.rfind("\n") + 1 or len(body)
            rest = body[cut:] + text[len(body) :][-1:]
            if cut:
                yield body[:cut]

    def __iter__(self) -> Iterator[str]:
        """The lines, without their ends."""
        pieces: list[str] = []
        for block in self.blocks():
            *lines, last = block.split("\n")
            if lines:
                lines[0], pieces = "".join([*pieces, lines[0]]), []
                yield from lines
            pieces.append(last)
        yield "".join(pieces)

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format."""
        return next(self.blocks(), "")

    @cached_property
    def _codec(self) -> str:
        try:
            " ".encode(self.encoding or "ascii")
        except LookupError:
            raise ValueError(f"{self.encoding!r:.40} is not the name of an encoding") from None
        return self.encoding or json.detect_encoding(self.read(0, 4))


@contextmanager
def opened(path: StrPath) -> Iterator[Source]:
    """A file, or standard input for "-". A pipe is copied first, as it cannot be read twice."""
    with ExitStack() as stack:
        file: IO[bytes]
        file = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
        if path == "-" or not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            import tempfile

            pipe, file = file, stack.enter_context(tempfile.SpooledTemporaryFile(16 * BLOCK))
            while file.tell() <= _text.MAX_BYTES and (data := pipe.read(BLOCK)):
                file.write(data)
        source = Source(file, source_name(path), None if path == "-" else Path(path).parent)
        if source.length > _text.MAX_BYTES:
            megabytes = _text.MAX_BYTES >> 20
            raise ValueError(f"{source.name}: larger than {megabytes} MB; split it first")
        yield source


class Window:
    """The part of a text that a parser is at. What it has passed is let go."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = iter(blocks)
        self.text, self.position, self.line = "", 0, 1

    def extend(self) -> bool:
        """Double what lies ahead, so that trying again stays linear. False at the end."""
        pieces, wanted = [], len(self.text) - self.position
        while wanted >= 0 and (block := next(self._blocks, None)) is not None:
            pieces.append(block)
            wanted -= len(block)
        if pieces:
            kept = min(self.position, 1)  # For patterns that look behind.
            self.text, self.position = "".join([self.text[self.position - kept :], *pieces]), kept
        return bool(pieces)

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The next match. The position stays, but any index into the text is outdated."""
        while True:
            match = pattern.search(self.text, self.position)
            if (match and match.end() + _LOOKAHEAD < len(self.text)) or not self.extend():
                return match

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position
