r"""Tygem's GIB: a header of \[NAME=value\] from \HS to \HE, then the game from \GS to \GE.

`INI 0 1 3` gives a handicap of 3, and `STO 0 2 1 15 3` is a stone: 1 for Black, column, row.
"""

import re
from collections.abc import Iterator

from challenge._core.messages import excerpt
from challenge._core.types import Side
from challenge.records._faults import placed
from challenge.records._go_servers import go_record, stone
from challenge.records._header import Header, add_comment, iso_date
from challenge.records._record import Play, Record
from challenge.records._source import Source

_FIELD = re.compile(r"\\\[(\w+)=(.*)\\\]")
_STONE = re.compile(r"STO\s+\d+\s+\d+\s+([12])\s+([0-9]{1,2})\s+([0-9]{1,2})")
_HANDICAP = re.compile(r"INI\s+\d+\s+\d+\s+([0-9]{1,2})\b")
_RESULTS = {"0": "B+", "1": "W+", "3": "B+R", "4": "W+R", "7": "B+T", "8": "W+T"}


def recognises(source: Source) -> bool:
    return bool(re.search(r"(?m)^[ \t]*\\HS[ \t]*$", source.head))


def read(source: Source) -> Iterator[Record | ValueError]:
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.strip, source), 1):
        if line == "\\HS" and lines:
            yield _cut_short(lines)
            lines = []
        if lines or line == "\\HS":
            lines.append((number, line))
        elif line.startswith(("STO", "INI")):
            lines = [(number, "")]
        if line == "\\GE" and lines:
            yield _record(lines) if lines[0][1] else _cut_short(lines)
            lines = []
    if lines:
        yield _cut_short(lines)


def _cut_short(lines: list[tuple[int, str]]) -> ValueError:
    return ValueError(f"line {lines[0][0]}: the GIB game is cut short: it runs from \\HS to \\GE")


def _record(lines: list[tuple[int, str]]) -> Record | ValueError:
    fields = {match[1]: match[2].strip() for _, line in lines if (match := _FIELD.fullmatch(line))}
    plays, handicap = [], 0
    for number, line in lines:
        if match := _STONE.fullmatch(line):
            plays.append(stone(Side(match[1] == "2"), int(match[2]), int(match[3])))
        elif match := _HANDICAP.match(line):
            handicap = int(match[1])
        elif line.startswith("SKI"):
            plays.append(Play("pass"))
        elif line.startswith(("STO", "INI")):
            return ValueError(f"line {number}: {excerpt(line)!r} is not a move or a handicap")

    def term(name: str, letter: str) -> str:
        """Each stands in up to three places. Points are in tenths."""
        for text, pattern in (
            (fields.get("GAMEINFOMAIN", ""), rf"\b{name}:(-?[0-9]{{1,5}})\b"),
            (fields.get("GAMETAG", ""), rf"(?:^|,){letter}(-?[0-9]{{1,5}}),"),
            (fields.get(f"GAME{name}", ""), "^(-?[0-9]{1,5})$"),
        ):
            if found := re.search(pattern, text):
                return found[1]
        return ""

    result, margin, komi = (
        _RESULTS.get(term("GRLT", "W"), ""),
        term("ZIPSU", "Z"),
        term("GONGJE", "G"),
    )
    if result.endswith("+") and int(margin or 0):
        result += f"{int(margin) / 10:g}"
    black, white = (
        re.sub(r" ?\([^()]*\)$", "", fields.get(f"GAME{colour}NAME", ""))
        for colour in ("BLACK", "WHITE")
    )
    date = re.search(r",C([0-9]{4}:[0-9]{2}:[0-9]{2})", fields.get("GAMETAG", ""))
    header = Header(
        (black, white), result, "", iso_date(date[1]) if date else "", fields.get("GAMENAME", "")
    )
    try:
        record = go_record(19, handicap, int(komi) / 10 if komi else None, plays, header)
    except ValueError as error:
        return placed(f"line {lines[0][0]}", error)
    record.line = lines[0][0]
    add_comment(record.comments, 0, fields.get("GAMECOMMENT", ""))
    return record
