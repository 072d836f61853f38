"""What a record says beside its moves, in SGF's terms, and other formats' ways of saying it."""

import re
import time
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class Header(NamedTuple):
    players: tuple[str, str] = ("", "")
    result: str = ""
    """As SGF writes it: B+12, W+R, 0."""
    rules: str | None = None
    """What a Go record calls its rules, which may be nothing. None for a game of our own."""
    date: str = ""
    event: str = ""
    comments: Mapping[int, str] = MappingProxyType({})
    """By how many of the board's moves come before each."""


NO_HEADER = Header()


def add_comment(comments: dict[int, list[str]], number: int, text: str) -> None:
    if text := text.strip():
        comments.setdefault(number, []).append(text)


def iso_date(text: str) -> str:
    """As much as is known of a date that begins with its year, or of a time in Unix's seconds."""
    if re.fullmatch("[0-9]{9,10}", text):
        return time.strftime("%Y-%m-%d", time.gmtime(int(text)))
    match = re.match(r"([12][0-9]{3})(?:[-./:]?([0-9]{1,2})(?:[-./:]?([0-9]{1,2}))?)?", text)
    if not match:
        return text if re.search("[1-9]", text) else ""
    year, month, day = (int(part or 0) for part in match.groups())
    return f"{year}" + f"-{month:02}" * (month > 0) + f"-{day:02}" * (month > 0 and day > 0)


def lead_code(lead: float) -> str:
    """A result by counting, as SGF and GTP write it."""
    return f"{'BW'[lead < 0]}+{abs(lead):g}" if lead else "0"


def score_code(text: str) -> str:
    """A result given as the first side's points and the second's: 1-0, 1/2-1/2 or 33-31."""
    if match := re.fullmatch("([0-9]{1,4}) ?[-–:] ?([0-9]{1,4})", text):
        first, second = int(match[1]), int(match[2])
        return f"{'BW'[second]}+" if first + second == 1 else lead_code(first - second)
    return "0" if text in ("1/2-1/2", "½-½") else ""
