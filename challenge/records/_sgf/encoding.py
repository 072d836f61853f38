"""From the bytes of an SGF file to its text: Unicode, or what CA names, or by default Latin-1.

In Shift_JIS, GBK and Big5 the second byte of a letter may be that of \\ or ]. So where the encoding
is unknown, the end of a value may be too. If the game would depend on it, the file is refused.
"""

import codecs
import re
from collections.abc import Iterator

from challenge._core.messages import UNREADABLE
from challenge.records._source import Source
from challenge.records._text import decode

GAME_TAGS = ("B", "W", "AB", "AW", "AE", "PL", "GM", "SZ", "CN", "KM", "KO", "HA", "RU")
"""The properties on which a board depends."""

# Writers put the standard's name on Windows' larger character set.
_SUPERSETS = {"gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
_GOES_ON = r"\s*(?:[;()\[]|[A-Za-z]{1,64}\s*\[|\Z)"
# A value that has run on into the next property of the game. Even a stated encoding is then wrong.
_INTO_PROPERTY = rf"[^\0-\x7f](?:\\\])?[\s;()]*(?:{'|'.join(GAME_TAGS)})\[[^\\\[\]]*\]"
_INTO_VARIATION = r"[^\0-\x7f]\\\][\s;]*[()]"
_HALF_LETTER = re.compile(rf"(?<=[^\0-\x7f])(?:\\(?=\]{_GOES_ON})|\](?!{_GOES_ON}))")
# After this no letter or value is open, in any encoding.
_CLEAN_END = re.compile(rb"(?s).*[^\\\x80-\xff]{2}\]\s{0,9}\)")


def sgf_blocks(source: Source) -> Iterator[str]:
    if source.encoding or _is_unicode(source):
        yield from source.blocks()
        return
    names = {
        name.decode().lower()
        for data in _pieces(source)
        for name in re.findall(rb"CA\[ *([\w-]{1,40}) *\]", data, re.I)
    }
    declared, line = _codec(*names) if len(names) == 1 else None, 1
    for data in _pieces(source):
        text = _legacy_text(data, declared, line)
        line += text.count("\n")
        yield text


def _is_unicode(source: Source) -> bool:
    """UTF-16, which has zero bytes, cannot be mistaken."""
    try:
        all(codecs.iterdecode(source.byte_blocks(), "utf-8"))
    except UnicodeDecodeError:
        return b"\0" in source.read(0, 4)
    return True


def _pieces(source: Source) -> Iterator[bytes]:
    pending: list[bytes] = []
    for data in source.byte_blocks():
        if end := _CLEAN_END.match(data):
            yield b"".join([*pending, end[0]])
            pending = []
        pending.append(data[end.end() if end else 0 :])
    yield b"".join(pending)


def _legacy_text(data: bytes, declared: str | None, line: int) -> str:
    text = decode(data, declared or "latin-1")
    is_known = declared and UNREADABLE not in text
    runs_on = _INTO_PROPERTY if is_known else f"{_INTO_PROPERTY}|{_INTO_VARIATION}"
    if match := re.search(runs_on, text):
        line += text.count("\n", 0, match.start())
        raise ValueError(
            f"line {line}: where a value ends depends on the encoding; "
            "name the right one, as in CA[Shift_JIS], or save the file as UTF-8"
        )
    return text if is_known else _HALF_LETTER.sub(r"\\\g<0>", text)


def _codec(name: str) -> str | None:
    """Only a character set that extends ASCII. Python has slow and odd codecs too."""
    sample = b"(;C[\\u0041 xn--a-b.])"
    try:
        name = codecs.lookup(name).name
        is_ascii = sample.decode(name, "replace") == sample.decode()
        return _SUPERSETS.get(name, name) if is_ascii else None
    except (ValueError, LookupError):
        return None
