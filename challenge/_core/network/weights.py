"""The weights file: a header that says what the payload is for, and a checksum over both.

docs/formats.md draws it. setup.py runs this file before there is a package to import.
"""

import enum
import hashlib
import struct
from typing import Final, NamedTuple

MAGIC: Final = b"PC97WGTS"
FORMAT: Final = 1
_FIELDS = struct.Struct("<8sHHI16s")  # magic, format, architecture, the payload's length, game
HEADER_BYTES: Final = _FIELDS.size + 32
"""The fields and a SHA-256. A multiple of 32, so that the payload is as aligned as the file."""


class Architecture(enum.IntEnum):
    """How to read a payload. The numbers are stored, so a new layout takes a new one."""

    HEX_CANDIDATES = 1
    OTHELLO_LINEAR = 2  # no engine plays it
    OTHELLO_FRONTIER = 3
    ACCORDION_RANKING = 4
    RESNET = 5
    OTHELLO_CONTROL = 6
    HEX_CASCADE = 7
    GO_OWNERSHIP = 8
    OTHELLO_PATTERNS = 9


# Some architectures are the first part of another, whose rest adds nothing if it is so many zeros.
_PARTS = {
    Architecture.HEX_CANDIDATES: (Architecture.HEX_CASCADE, 16),
    Architecture.OTHELLO_FRONTIER: (Architecture.OTHELLO_CONTROL, 15_437),
}


class WeightsFile(NamedTuple):
    game: str
    architecture: Architecture
    payload: bytes


def pack(game: str, architecture: Architecture, payload: bytes) -> bytes:
    """The bytes of a weights file.

    Args:
        game: a problem's name, such as "hex".
        architecture: how to read the payload.
        payload: the weights themselves.

    Raises:
        ValueError: `game` is not a name of at most 16 letters and digits.

    >>> unpack(pack("hex", Architecture.RESNET, b"1234")).payload
    b'1234'
    """
    if not (game.isascii() and game.isalnum() and len(game) <= 16):
        raise ValueError(f"a game's name has 1 to 16 letters and digits, unlike {game!r}")
    fields = _FIELDS.pack(MAGIC, FORMAT, Architecture(architecture), len(payload), game.encode())
    return fields + hashlib.sha256(fields + payload).digest() + payload


def unpack(data: bytes) -> WeightsFile:
    """Check the bytes of a weights file, and take them apart.

    Args:
        data: the whole file.

    Raises:
        ValueError: it is no weights file, is damaged, or comes from a newer release.

    >>> unpack(pack("hex", Architecture.RESNET, b"1234")[:-1])
    Traceback (most recent call last):
    ValueError: the file is cut short: it has 67 of its 68 bytes
    """
    if not data.startswith(MAGIC):
        raise ValueError("this is not a weights file" if data else "the file is empty")
    if len(data) < HEADER_BYTES:
        raise ValueError("the file is cut short within its header")
    _, version, number, length, game = _FIELDS.unpack_from(data)
    if version > FORMAT:
        raise ValueError(f"the file has format {version}: it is from a newer release, or damaged")
    fields, payload = data[: _FIELDS.size], data[HEADER_BYTES:]
    if len(payload) < length:
        whole = HEADER_BYTES + length
        raise ValueError(f"the file is cut short: it has {len(data):,} of its {whole:,} bytes")
    if hashlib.sha256(fields + payload).digest() != data[_FIELDS.size : HEADER_BYTES]:
        raise ValueError("the file is damaged: its checksum does not match")
    if number not in list(Architecture):
        raise ValueError(f"the file has architecture {number}, which needs a newer release")
    return WeightsFile(game.rstrip(b"\0").decode("ascii", "replace"), Architecture(number), payload)


def as_played(file: WeightsFile) -> WeightsFile:
    """The same weights in the layout that their engine reads."""
    if file.architecture not in _PARTS:
        return file
    whole, zeros = _PARTS[file.architecture]
    return WeightsFile(file.game, whole, file.payload + bytes(zeros))
