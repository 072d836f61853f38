"""Reading text files whatever system saved them, and writing them whole or not at all."""

import io
import itertools
import json
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from challenge._core.messages import os_errors_from
from challenge._core.titles import title_length

StrPath = str | os.PathLike[str]
Text = str | Iterable[str]
"""A string, or lines that can be gone through again and again."""

MAX_BYTES = 64 << 20

_COMMENT = re.compile("[#%]|//|^;")


def source_name(path: StrPath) -> str:
    """What to call the file in a message."""
    return "standard input" if path == "-" else os.fspath(path)


def read_bytes(path: StrPath, limit: int | None = None) -> bytes:
    """The content of a file, or of standard input for "-"."""
    limit, data = limit or MAX_BYTES, bytearray()
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
        size = 0 if path == "-" else os.fstat(file.fileno()).st_size
        while max(size, len(data)) <= limit and (part := file.read(1 << 20)):
            data += part
    if max(size, len(data)) > limit:
        raise ValueError(f"{source_name(path)}: larger than {limit >> 20} MB; split it first")
    return bytes(data)


def decode(data: bytes, encoding: str | None = None) -> str:
    """By default UTF-8, UTF-16 or UTF-32, which the first four bytes tell apart."""
    text = data.decode(encoding or json.detect_encoding(data), "replace")
    # Joined files have marks in the middle, and DOS ended a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a\0")
    if "\0" in text or "" < text[:1] < "\t":
        raise ValueError("not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def data_lines(
    text: Text, is_data: Callable[[str], object], most: int | None = None
) -> Iterator[tuple[int, str]]:
    """Numbered lines, less comments, blank lines, and a title above the first that `is_data`."""
    lines = _lines(text)
    return itertools.islice(itertools.islice(lines, len(title_lines(text, is_data)), None), most)


def title_lines(text: Text, is_data: Callable[[str], object]) -> list[tuple[int, str]]:
    """The numbered lines that data_lines skips as a title."""
    length = title_length((line for _, line in _lines(text)), is_data)
    return list(itertools.islice(_lines(text), length))


def _lines(text: Text) -> Iterator[tuple[int, str]]:
    lines = io.StringIO(text, newline="\n") if isinstance(text, str) else text
    for number, line in enumerate(lines, 1):
        # A spreadsheet writes an empty row as its separators.
        if (content := without_comment(line)).strip(',;" \t'):
            yield number, content


def without_comment(line: str) -> str:
    return _COMMENT.split(line, 1)[0].strip()


def below_title(
    lines: Iterable[str], is_data: Callable[[str], object]
) -> Iterator[tuple[int, str]]:
    """All the numbered lines, comments and blank ones too, from the first of data_lines on."""
    first = next((number for number, _ in data_lines(lines, is_data)), 1)
    return itertools.islice(enumerate(lines, 1), first - 1, None)


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 to a file, or to standard output for "-". A failure leaves the old file."""
    write_bytes(path, text.encode(errors="replace"))


def write_bytes(path: StrPath, data: bytes) -> None:
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    target = Path(path)
    with os_errors_from(path):
        if target.exists() and not target.is_file():
            # A pipe or a device must not be replaced.
            target.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(target)), data)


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
