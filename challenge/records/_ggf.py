"""GGF, the Generic Game Format: the Othello format of the GGS server and of NBoard.

It looks like SGF, but a game is one node whose properties are in order, and nothing is escaped:

    (;GM[Othello]PB[ann]PW[ben]TY[8]RE[+2.000]BO[8 -------- ... *]B[d3//0.01]W[c5]B[PA];)
"""

import re
from collections.abc import Iterator

from challenge._core.board.notation import format_move
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import errors_from, excerpt, printable
from challenge._core.types import PASS
from challenge._games import GAMES
from challenge.othello import Board
from challenge.records._faults import attempt, stray_text
from challenge.records._header import Header, iso_date, lead_code
from challenge.records._limits import check_length
from challenge.records._outcome import outcome
from challenge.records._record import Record, SetUp
from challenge.records._source import Source, Window
from challenge.records._transcript import parse_move

_START = re.compile(r"\(;")
_PROPERTY = re.compile(r"([A-Z]+)\[([^\]]*)\]")
# A value stops at the start of another game, so that one that is cut short takes no other with it.
_BODY = re.compile(r"(?:\s*[A-Z]+\[(?![^\]]*\(;GM\[)[^\]]*\]){0,50000}(\s*;\s*\))?")
_SIGNATURE = re.compile(r"GM\[(?i:othello|reversi)\]\s*[A-Z]|\bBO\[\s*\d+\s+[-*Oo]")
_OF_SGF = re.compile(r"\]\s*(?:;\s*[BW]\[|AP\[challenge:)")
_NEXT_GAME = re.compile(r"\(;\s*GM\[")
_ENDINGS = {"r": "R", "t": "T"}


def recognises(source: Source) -> bool:
    text = next((block for block in source.blocks() if "(;" in block), "")
    return bool(_SIGNATURE.search(text)) and not _OF_SGF.search(text)


def read(source: Source) -> Iterator[Record | ValueError]:
    window = Window(source.blocks())
    while start := window.search(_START):
        yield from stray_text(window, start.start())
        window.advance(start.start())
        line = window.line
        window.advance(start.end())
        while (body := _BODY.match(window.text, window.position)) and not body[1]:
            if _NEXT_GAME.search(window.text, window.position) or not window.extend():
                break
        assert body
        yield attempt(f"line {line}", _record, body, line)
        if body[1]:
            window.advance(body.end())
        else:
            following = window.search(_NEXT_GAME)
            window.advance(following.start() if following else len(window.text))
    yield from stray_text(window, len(window.text))


def _record(body: re.Match[str], line: int) -> Record:
    properties = [(tag, value.strip()) for tag, value in _PROPERTY.findall(body[0])]
    check_length(len(properties) // 2)
    if not body[1]:
        raise ValueError("the GGF game is cut short or damaged: it does not end with ;)")
    values = dict(properties)
    if values.get("GM", "othello").lower() not in ("othello", "reversi"):
        raise ValueError(f"the game is {excerpt(values['GM'])}, not Othello")
    for tag, value in properties:
        if tag in ("GM", "TY", "BO", "KM") and value != values[tag]:
            raise ValueError(f"the game has two values of {tag}")
    start = _start(values)
    players = values.get("PB", ""), values.get("PW", "")
    header = Header(players, _result(values.get("RE", "")), date=iso_date(values.get("DT", "")))
    record = Record(GAMES["othello"], start.size, parse_move, header, line=line)
    if start != Board(start.size):
        record.steps.append(SetUp.of(start))
    # An evaluation and a time may follow the move.
    record.run = [value.partition("/")[0].strip() for tag, value in properties if tag in ("B", "W")]
    record.colours = "".join([tag for tag, _ in properties if tag in ("B", "W")])
    return record


def _start(values: dict[str, str]) -> Board:
    kind, komi = values.get("TY", ""), values.get("KM", "")
    # A size, and letters: synchro, komi, random start, anti, and the colour that was asked for.
    if not re.fullmatch("[skrabw]*[0-9]{0,3}(?:[skabw]|r[0-9]{0,4})*", kind.lower()):
        raise ValueError(f"TY[{excerpt(kind)}] is not a known type of game")
    if "a" in kind.lower():
        raise ValueError(f"TY[{excerpt(kind)}] is anti-Othello, in which fewer discs win")
    if not re.fullmatch("[-+0.]*", komi) or ("k" in kind.lower() and not komi):
        raise ValueError("the game has a komi, which an Othello board cannot hold")
    if "BO" not in values:
        if "r" in kind.lower():
            raise ValueError(f"TY[{excerpt(kind)}] has a random start, but there is no BO")
        size = re.search("[0-9]+", kind)
        return Board(int(size[0]) if size else 8)
    size_text, *squares = values["BO"].split() or [""]
    with errors_from("BO holds no position"):
        board = Board.from_obf("".join(squares))
    if size_text != str(board.size):
        raise ValueError(f"BO says size {excerpt(size_text)}, but has {board.size**2} squares")
    return board


def _result(text: str) -> str:
    """GGF gives Black's lead, then :r after a resignation or :t after a loss on time."""
    match = re.fullmatch(r"([-+]?[0-9]{1,4}(?:\.[0-9]*)?)(?::(\w))?", text)
    if not match:
        return ""
    margin = float(match[1])
    if margin and match[2] in _ENDINGS:
        return f"{'BW'[margin < 0]}+{_ENDINGS[match[2]]}"
    return lead_code(margin)


def write(board: BaseBoard, header: Header) -> str:
    start, size = board.root(), board.shape[0]
    rows = (
        "".join("-" if (side := start[row, col]) is None else "*O"[side] for col in range(size))
        for row in range(size)
    )
    black, white = (printable(name).replace("[", "(").replace("]", ")") for name in header.players)
    moves = "".join(
        f"{'BW'[ply % 2]}[{'PA' if move == PASS else format_move(move)}]"
        for ply, move in enumerate(board.moves, start.turn)
    )
    return (
        f"(;GM[Othello]PC[challenge]{_format_date(header.date)}"
        f"PB[{black}]PW[{white}]RE[{_format_result(board, header)}]"
        f"TY[{size}]BO[{size} {' '.join(rows)} {'*O'[start.turn]}]{moves};)\n"
    )


def _format_date(date: str) -> str:
    """Edax wants all six numbers, and takes a zero for unknown."""
    match = re.match("([0-9]{4})(?:-([0-9]{2})(?:-([0-9]{2}))?)?", date)
    return f"DT[{'.'.join(match.groups('00'))}_00:00:00]" if match else ""


def _format_result(board: BaseBoard, header: Header) -> str:
    """GGF has no forfeit, and no win without a margin."""
    if match := re.match(r"([BW])\+([RTF])", header.result):
        return f"{'+-'[match[1] == 'W']}{board.shape[0] ** 2}.000:{'rt'[match[2] == 'T']}"
    if match := re.fullmatch(r"([BW])\+([0-9]{1,4}(?:\.[0-9]*)?)|0|(?i:draw)", header.result):
        return f"{'+-'[match[1] == 'W']}{float(match[2] or 0):.3f}"
    return f"{outcome(board).lead:+.3f}" if board.is_over() else "?"
