"""Reading text files whatever system saved them, and writing them whole or not at all."""

from __future__ import annotations

import codecs
import io
import itertools
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path

StrPath = str | os.PathLike[str]

MAX_BYTES = 64 << 20
MAX_TITLE_LINES = 10

_COMMENT = re.compile("[#%]|//|^;")
_TITLE = re.compile(r"\W{0,80}(?:[^\W\d]+\W{1,3})?[^\W\d]{3}|[-=*_]{3}")
_SAMPLE_BYTES = 1 << 16
# The punctuation and everyday letters of Korean, Chinese, Japanese and traditional Chinese.
_COMMON_LETTERS = {
    "cp949": rb"[\xa1-\xa3\xb0-\xc8][\xa1-\xfe]",
    "gb18030": rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]",
    "cp932": rb"[\x81-\x83\x88-\x98][\x40-\xfc]",
    "cp950": rb"[\xa1-\xc6][\x40-\xfe]",
}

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


def decode(data: bytes, guesses: Iterable[str] = ()) -> str:
    """Decode as Unicode, or else by the first guess that fits, or else as the bytes suggest."""
    if encoding := _evident_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        text = _first_that_fits(data, ("utf-8", *filter(_is_safe, guesses)))
    # Joined files have marks in the middle, and DOS ended a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a\0")
    if "\0" in text:
        raise ValueError("not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def data_lines(
    text: str, is_data: Callable[[str], object], most: int | None = None
) -> Iterator[tuple[int, str]]:
    """Numbered lines, less comments, blank lines, and a title above the first that `is_data`."""
    lines = (
        (number, content)
        for number, line in enumerate(io.StringIO(text, newline="\n"), 1)
        # A spreadsheet writes an empty row as its separators.
        if (content := _COMMENT.split(line, 1)[0].strip()).strip(',;" \t')
    )
    head = list(itertools.islice(lines, MAX_TITLE_LINES + 1))
    start = next((index for index, (_, line) in enumerate(head) if not _is_title(line, is_data)), 0)
    return itertools.islice(itertools.chain(head[start:], lines), most)


def _is_title(line: str, is_data: Callable[[str], object]) -> bool:
    """A line of data with a slip in it must not pass for one, so it begins with a word."""
    return not is_data(line) and bool(_TITLE.match(line))


def without_title(text: str, is_data: Callable[[str], object]) -> str:
    """The same lines under the same numbers, but blank above the first of data_lines."""
    first = next((number for number, _ in data_lines(text, is_data)), 1)
    return "\n" * (first - 1) + text.split("\n", first - 1)[-1]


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


def _is_safe(encoding: str) -> bool:
    """Whether it is a character set that extends ASCII. Python has slow and odd codecs too."""
    sample = b"(;C[\\u0041 xn--a-b.])"
    try:
        return sample.decode(encoding) == sample.decode()
    except (ValueError, LookupError):
        return False


def _first_that_fits(data: bytes, encodings: Iterable[str]) -> str:
    for encoding in encodings:
        with suppress(ValueError):
            return data.decode(encoding)
    return data.decode(_likely_encoding(data[:_SAMPLE_BYTES]), "replace")


def _likely_encoding(data: bytes) -> str:
    """It matters beyond names: in these, the second byte of a letter may be \\ or ]."""
    foreign = re.findall(r"[^\0-\x7f]", data.decode("utf-8", "replace"))
    if foreign.count("\ufffd") < len(foreign) / 4:
        return "utf-8"

    def common_share(encoding: str) -> float:
        text = data.decode(encoding, "replace")
        # Accented Latin letters stand alone, and these in runs.
        letters = "".join(re.findall(r"[^\0-\x7f]{2,}", text))
        codes = (letter.encode(encoding, "replace") for letter in letters)
        common = sum(bool(re.fullmatch(_COMMON_LETTERS[encoding], code)) for code in codes)
        return common / max(1, len(text) - len(text.encode("ascii", "ignore")))

    best = max(_COMMON_LETTERS, key=common_share)
    return best if common_share(best) > 0.5 else "latin-1"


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
