"""wBaduk's NGF: twelve lines of header, then a line such as PMABBQEEQ for each move.

After PM come the move's number in two letters, its colour, and its column and row, from B.
"""

import re
from collections.abc import Iterator

from challenge._core.messages import excerpt
from challenge._core.types import Side
from challenge.records._faults import attempt
from challenge.records._go_servers import go_record, stone
from challenge.records._header import Header, iso_date
from challenge.records._record import Play, Record
from challenge.records._source import Source

_MOVE = re.compile(r"PM[A-Z]{2}([BW])([A-Z])([A-Z])(?:[A-Z]{2})?")
# The title, size, White, Black, site, handicap, a number, komi, date, a number and result.
_HEADER = re.compile(
    r"(?m)(?:^(.*)\n)?^([0-9]{1,2})\n(.*)\n(.*)\n.*\n([0-9]{1,2})\n.*\n(-?[0-9]{1,3}(?:\.[0-9])?)\n"
    r"([0-9]{8}.*|)\n.*\n(.*)(?:\n[0-9]+)?\s*\Z"
)


def recognises(source: Source) -> bool:
    lines = [line.strip()[:200] for line in source.head.split("\n", 30)[:30]]
    if any(map(_MOVE.fullmatch, lines)):
        return True
    header = _HEADER.search("\n".join(lines))
    return bool(header and header[7] and re.search(r"[^\W\d]", header[3]))


def read(source: Source) -> Iterator[Record | ValueError]:
    start, header, moves = 1, list[str](), list[str]()
    for number, line in enumerate(map(str.strip, source), 1):
        if line.startswith("PM") and (moves or _MOVE.fullmatch(line) or len(header) > 11):
            moves.append(line)
        elif moves and line:
            yield attempt(f"line {start}", _record, start, header, moves)
            start, header, moves = number, [line], []
        elif not moves:
            header.append(line[:200])
    yield attempt(f"line {start}", _record, start, header, moves)


def _record(line: int, lines: list[str], moves: list[str]) -> Record:
    match = _HEADER.search("\n".join(lines[-40:]))
    if not match:
        raise ValueError("this is not the twelve lines of an NGF header")
    event, size, white, black, handicap, komi, date, result = match.groups("")
    players = _without_rank(black), _without_rank(white)
    header = Header(players, _result(result.lower()), "", iso_date(date[:8]), event)
    # In an even game the half point is left out.
    points = float(komi) + 0.5 * (int(handicap) == 0 and "." not in komi)
    plays = [_play(move) for move in moves]
    record = go_record(int(size), int(handicap), points, plays, header)
    record.line = line
    return record


def _play(text: str) -> Play:
    match = _MOVE.fullmatch(text)
    if not match:
        raise ValueError(f"{excerpt(text)!r} is not a move such as PMABBQEEQ")
    side, col, row = Side(match[1] == "W"), ord(match[2]) - ord("B"), ord(match[3]) - ord("B")
    return Play("pass", side) if col == row == -1 else stone(side, col, row)


def _without_rank(text: str) -> str:
    return re.sub(r"\s[0-9]{1,2}(?:DP|[DKP])\*?$", "", text).strip()


def _result(text: str) -> str:
    """Such as "white wins by  resign!" or "black loses on time"."""
    match = re.search("(black|white) (win|los)", text)
    if not match:
        return ""
    margin = re.search(r"[0-9]+(?:\.[0-9]+)?", text)
    reason = "R" if "resign" in text else "T" if "time" in text else margin[0] if margin else ""
    return f"{'BW'[(match[1] == 'white') == (match[2] == 'win')]}+{reason}"
