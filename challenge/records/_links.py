"""Links to HexWorld's and trmph's boards, which hold the whole game. Nothing is fetched.

    https://hexworld.org/board/#11r9c1,h9:si11f1,e9:rb      https://trmph.com/hex/board#13,l13l12

HexWorld has options of the view after the size, and a second comma at the move on show.
"""

import re
from collections.abc import Iterator

from challenge._core.board.notation import format_move
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import excerpt
from challenge._core.types import PASS
from challenge.records._faults import attempt
from challenge.records._header import Header
from challenge.records._hex_moves import GAME, check_square, hex_record
from challenge.records._record import Record, before_swap, has_moves, without_swap_rule
from challenge.records._source import Source
from challenge.records._table import Row
from challenge.records._text import without_comment

LINK = re.compile(
    r"(?i:hexworld\.org/board/?(?:index\.html)?|trmph\.com/hex/board/?)#([^\s\"'<>()\[\];|]*)"
    r"|^\s*([0-9]{1,2}(?:r[0-9]{1,2}|c[0-9]|n){1,3},\S*)\s*$"
)
_GAME = re.compile(r"([0-9]{1,4})(?:x([0-9]{1,4}))?(?:[a-z][0-9]{0,2}){0,9}(?:,([^,]*),?([^,]*))?")
_WORD = re.compile(r"([a-z]{1,2}[0-9]{1,3}|:[sSp])|:([rf][bw])$|(.+)")
_MOVES = re.compile(r"\b[a-z][0-9]{1,2}(?:[ :][sp]?)?[a-z][0-9]")
_WORDS = {":s": "swap-pieces", ":S": "swap-sides", ":p": "pass"}
_RESULTS = {"rb": "W+R", "rw": "B+R", "fb": "W+F", "fw": "B+F"}


def recognises(source: Source) -> bool:
    """A link in a transcript's comment does not count."""
    lines = (line.partition(";")[0] for line in source.head.split("\n") if without_comment(line))
    return any(map(LINK.search, lines))


def read(source: Source) -> Iterator[Record | ValueError]:
    """Prose around the links is skipped."""
    for number, line in enumerate(source, 1):
        if not (content := without_comment(line)):
            continue
        links = [match[1] or match[2] or "" for match in LINK.finditer(line)]
        if not links and (has_moves(content) or "://" in line):
            yield ValueError(f"line {number}: {excerpt(line)!r} is no link to HexWorld or trmph")
        elif parted := links and _MOVES.search(LINK.sub(" ", line)):
            yield ValueError(f"line {number}: the moves from {parted[0]!r} on are outside the link")
            continue
        for link in links:
            yield attempt(f"line {number}", _record, link, number)


def _record(link: str, line: int) -> Record:
    link = re.sub("(?i)%2c", ",", re.sub("(?i)%3a", ":", link)).rstrip(".,!?")
    match = _GAME.fullmatch(link)
    if not match:
        raise ValueError(f"after the link's # must come a size and moves, not {excerpt(link)!r}")
    check_square(match[1], match[2] or match[1])
    words, result = list[str](), ""
    for word, ending, rest in _WORD.findall("".join(match.groups("")[2:])):
        if rest:
            raise ValueError(f"{excerpt(rest)!r}, after {len(words)} moves, is not a move")
        words += [_WORDS.get(word, word)] if word else []
        result = _RESULTS.get(ending, "")
    record = hex_record(int(match[1]), words, Row(line, link))
    record.header = record.header._replace(result=result)
    return record


def write(board: BaseBoard, header: Header) -> str:
    """For HexWorld, as trmph's links have no pass or swap."""
    board = without_swap_rule(board)
    start = board.root()
    opener = before_swap(start)
    if not opener and start != GAME.new_board(board.size):
        raise ValueError("a link cannot hold a set-up position: use SGF (.sgf)")
    words = [format_move(opener), ":s"] if opener else []
    words += (":p" if move == PASS else format_move(move) for move in board.moves)
    if match := re.match(r"([BW])\+([RFT])", header.result):
        words.append(f":{'r' if match[2] == 'R' else 'f'}{'w' if match[1] == 'B' else 'b'}")
    return f"https://hexworld.org/board/#{board.size}c1,{''.join(words)}\n"
