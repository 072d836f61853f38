"""Opens the weights that a caller names, and holds them against the board that they are for."""

import functools
import os
from pathlib import Path
from typing import NamedTuple

from challenge._core.messages import errors_from, excerpt, os_errors_from
from challenge._core.network.weights import (
    HEADER_BYTES,
    Architecture,
    WeightsFile,
    as_played,
    unpack,
)

MAX_FILE_BYTES = 1 << 26
"""Beyond the largest network that the kernel runs."""


class Needs(NamedTuple):
    """What a compiled board says of the weights that can play on it."""

    game: str
    own_architecture: str | None
    """That of its compiled-in weights. Every game plays RESNET too."""
    planes: int
    rows: int
    cols: int


def read(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, not yet checked. A huge or endless one is refused without reading it all."""
    with os_errors_from(path), Path(path).open("rb") as file:
        data = file.read(1 << 20)
        data += file.read(MAX_FILE_BYTES) if len(data) == 1 << 20 else b""
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{os.fspath(path)}: this is too large to be a weights file")
    return data


def name_and_bytes(weights: object) -> tuple[str, bytes]:
    """From a path, or a file's bytes. The name is for messages."""
    if isinstance(weights, bytes | bytearray | memoryview):
        return "weights", bytes(weights)
    if isinstance(weights, str | os.PathLike):
        return os.fspath(weights), read(weights)
    raise TypeError(f"weights must be a path or a file's bytes, not {type(weights).__name__}")


@functools.lru_cache(maxsize=4)
def _opened(data: bytes) -> tuple[WeightsFile, int]:
    """Self-play gives the same bytes for every move, and the checksum can cost more than one."""
    return unpack(data), int.from_bytes(data[HEADER_BYTES - 8 : HEADER_BYTES], "little") | 1 << 63


def opened_for(needs: Needs, name: str, data: bytes) -> tuple[WeightsFile, int]:
    """The file, and 64 bits of its checksum that are not all 0. Its payload is not looked at."""
    with errors_from(name):
        file, key = _opened(data)
        if file.game != needs.game:
            raise ValueError(f"these weights are for {excerpt(file.game)}, not {needs.game}")
        playable = [each for each in (needs.own_architecture, Architecture.RESNET.name) if each]
        if as_played(file).architecture.name not in playable:
            raise ValueError(
                f"{needs.game} on {needs.cols}x{needs.rows} is played by weights of the "
                f"architecture {' or '.join(playable)}, not {file.architecture.name}"
            )
    return as_played(file), key
