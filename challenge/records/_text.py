"""Reading text files whatever system saved them, and writing them whole or not at all."""

from __future__ import annotations

import codecs
import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

StrPath = str | os.PathLike[str]

MAX_BYTES = 64 << 20

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def source_name(path: StrPath) -> str:
    """What to call the file in a message."""
    return "standard input" if path == "-" else os.fspath(path)


def read_bytes(path: StrPath) -> bytes:
    """The content of a file, or of standard input for "-"."""
    if path == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{source_name(path)}: larger than {MAX_BYTES >> 20} MB; split it first")
    return data


def decode(data: bytes, guesses: Iterable[str] = ()) -> str:
    """Decode as Unicode, or else by the first guess that fits, or else as Latin-1."""
    if encoding := _evident_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        text = _first_that_fits(data, ("utf-8", *guesses))
    # Joined files have marks in the middle, and DOS ended a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a\0")
    if "\0" in text:
        raise ValueError("not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Mostly ASCII text in UTF-16 has a zero in every other byte.
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _first_that_fits(data: bytes, encodings: Iterable[str]) -> str:
    for encoding in encodings:
        try:
            return data.decode(encoding)
        except (ValueError, LookupError):
            continue
    return data.decode("latin-1")


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 to a file, or to standard output for "-". A failure leaves the old file."""
    data = text.encode(errors="replace")
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            # A pipe or a device must not be replaced.
            target.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".challenge-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                # Renaming would get round a file's protection, so ask for it first.
                target.open("ab").close()
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
