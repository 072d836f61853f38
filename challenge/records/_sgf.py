"""SGF. sgfmill parses the tree; what its properties mean in each game is here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_letters

from challenge._core.board import BaseBoard
from challenge._core.notation import format_move, parse_move
from challenge._core.types import PASS, Move, Side
from challenge._games import GAMES
from challenge.records._record import (
    SWAPS,
    Header,
    Play,
    Record,
    SetUp,
    Swap,
    excerpt,
    game_of,
    printable,
    result_code,
)

_Node = dict[str, list[str]]


@dataclass(frozen=True)
class _Dialect:
    number: str
    """The value of GM."""
    default_size: int
    writes_letters: bool
    """Whether f5 is written `fe`, as in Go. Both forms are read."""
    has_swap: bool
    count_tells_turn: bool
    """Whether Black is a piece ahead just when White is to move."""


_DIALECTS = {
    "othello": _Dialect(
        "2", default_size=8, writes_letters=True, has_swap=False, count_tells_turn=False
    ),
    "hex": _Dialect(
        "11", default_size=11, writes_letters=False, has_swap=True, count_tells_turn=True
    ),
}

# Some writers leave out the first node's semicolon.
_BARE_START = re.compile(r"\A\s*\((?=\s*[A-Za-z]+\s*\[)")
_START = re.compile(r"\(\s*;\s*(?:[A-Za-z]+\s*\[|[;(])")
_ENDINGS = {"resign": "R", "forfeit": "F"}
_COLOURS = {"b": Side.FIRST, "1": Side.FIRST, "w": Side.SECOND, "2": Side.SECOND}


def recognises(text: str) -> bool:
    return bool(_BARE_START.match(text) or _START.search(text))


def declared_encodings(data: bytes) -> list[str]:
    match = re.search(rb"CA\[([\w-]{1,40})\]", data)
    return [match[1].decode()] if match else []


def read(text: str) -> Iterator[Record]:
    from sgfmill import sgf_grammar

    try:
        trees = sgf_grammar.parse_sgf_collection(_BARE_START.sub("(;", text).encode())
    except ValueError as error:
        # sgfmill counts games from 0.
        match = re.fullmatch(r"error parsing game (\d+): (.*)", str(error))
        where, cause = (f" in game {int(match[1]) + 1}", match[2]) if match else ("", error)
        raise ValueError(f"the SGF is cut short or damaged{where}: {cause}") from None
    for number, tree in enumerate(trees, 1):
        nodes = [
            {
                name: [sgf_grammar.simpletext_value(value).decode().strip() for value in values]
                for name, values in node.items()
            }
            for node in sgf_grammar.main_sequence_iter(tree)
        ]
        try:
            yield _record(nodes)
        except ValueError as error:
            raise ValueError(f"game {number}: " * (len(trees) > 1) + str(error)) from None


def _value(node: _Node, name: str) -> str:
    return node.get(name, [""])[0]


def _record(nodes: list[_Node]) -> Record:
    root = nodes[0]
    first_colour = next((name for node in nodes for name in node if name in ("B", "W")), None)
    # Little Golem's Hex records have no GM, and tag the first player's moves W.
    golem_hex = _value(root, "EV").startswith("hex.") or (
        "littlegolem" in _value(root, "SO").lower() and first_colour == "W" and "AB" not in root
    )
    name = _game_name(_value(root, "GM") or "hex" * golem_hex)
    colours = "WB" if golem_hex and name == "hex" and first_colour == "W" else "BW"
    record = Record(GAMES[name], _size(_value(root, "SZ"), _DIALECTS[name]), _parse_point)
    ending = _add_steps(record, nodes, colours)
    record.header = Header((_value(root, "PB"), _value(root, "PW")), _value(root, "RE") or ending)
    return record


def _add_steps(record: Record, nodes: list[_Node], colours: str) -> str:
    """Returns the result, if a side resigned or forfeited. `colours` has each side's tag."""
    usual, ending = record.game.board(record.size), ""
    # A set-up with no PL takes its turn from the move that follows.
    changes: dict[Move, Side | None] = {}
    turn: Side | None = None
    moved = False
    for node in nodes:
        if not moved and not changes and "AB" in node and "AW" in node and "AE" not in node:
            # Both colours make a whole position; one alone is a handicap on the usual start.
            changes = {cell: None for side in Side for cell in usual.cells(side)}
        for tag, owner in (("AE", None), ("AB", Side.FIRST), ("AW", Side.SECOND)):
            changes |= dict.fromkeys(_points(tag, node.get(tag, []), record.size), owner)
        turn = _COLOURS.get(_value(node, "PL")[:1].lower(), turn)
        for side, text in _moves(node, colours):
            word = text.lower()
            if word in _ENDINGS:
                ending = f"{'BW'[side.opponent]}+{_ENDINGS[word]}"
                continue
            if changes or turn is not None or not moved:
                record.steps.append(SetUp(changes, side if turn is None else turn))
            changes, turn, moved = {}, None, True
            if _DIALECTS[record.game.name].has_swap and word in SWAPS:
                record.steps.append(Swap(text, pieces=SWAPS[word]))
            else:
                _add_move(record, Play(text, side))
    if changes or turn is not None:
        record.steps.append(SetUp(changes, _likely_turn(record, changes) if turn is None else turn))
    return ending


def _game_name(number: str) -> str:
    for name, dialect in _DIALECTS.items():
        if (number or "1").lower() in (dialect.number, name):
            return name
    found = f"is of game GM[{excerpt(number)}]" if number else "has no GM, which means Go"
    choices = ", ".join(f"GM[{each.number}] ({name.title()})" for name, each in _DIALECTS.items())
    raise ValueError(f"the record {found}; these can be read: {choices}")


def _size(text: str, dialect: _Dialect) -> int:
    if not text:
        return dialect.default_size
    match = re.fullmatch(r"([0-9]{1,4})(?:\s*:\s*\1)?", text)
    if not match:
        raise ValueError(f"SZ[{excerpt(text)}] is not the size of a square board")
    return int(match[1])


def _moves(node: _Node, colours: str) -> Iterator[tuple[Side, str]]:
    tags = [tag for tag in node if tag in ("B", "W")]
    if any(len(node[tag]) > 1 for tag in tags):
        # The parser has merged them, and their order is lost.
        raise ValueError("a node has several moves of one colour: put a ; before each")
    for tag in tags:
        yield Side(colours.index(tag)), node[tag][0]


def _add_move(record: Record, play: Play) -> None:
    match record.steps[-2:]:
        # Older HexGui writes swap-pieces for a swap of sides. The next colour shows which it was.
        case [Play(side=opener), Swap(text=text, pieces=True)] if play.side != opener:
            record.steps[-1] = Swap(text, pieces=False)
    record.steps.append(play)


def _likely_turn(record: Record, changes: dict[Move, Side | None]) -> Side:
    """The turn after a set-up that says nothing of it, and that no move follows."""
    for step in reversed(record.steps):
        if isinstance(step, Play) and step.side is not None:
            return step.side.opponent
    owners = list(changes.values())
    return Side(
        _DIALECTS[record.game.name].count_tells_turn
        and owners.count(Side.FIRST) > owners.count(Side.SECOND)
    )


def _parse_point(text: str, size: int) -> Move:
    if text.lower() in ("", "--", "pass"):
        return PASS
    if not re.fullmatch("[A-Za-z]{2}", text):
        return parse_move(text, size)
    letters = text.lower() if size <= 26 else text
    col, row = map(ascii_letters.index, letters)
    if max(row, col) < size:
        return row, col
    if letters in ("tt", "pa"):
        return PASS
    raise ValueError(f"it is off the {size}x{size} board")


def _points(tag: str, values: list[str], size: int) -> Iterator[Move]:
    """The cells of a list, in which `aa:cc` is a rectangle."""
    for value in filter(None, values):
        try:
            corners = [_parse_point(part, size) for part in value.split(":", 1)]
        except ValueError:
            corners = [PASS]
        if PASS in corners:
            raise ValueError(f"{tag}[{excerpt(value)}] is not a cell of the {size}x{size} board")
        rows, cols = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
        yield from ((row, col) for row in rows for col in cols)


def write(board: BaseBoard, header: Header) -> str:
    from sgfmill import sgf_grammar

    from challenge import __version__

    game, start = game_of(board), board.root()
    dialect, usual = _DIALECTS[game.name], game.board(board.size)

    def points(moves: Sequence[Move]) -> list[str]:
        # SGF's letters run out at 52.
        if dialect.writes_letters and board.size <= len(ascii_letters):
            return [
                "" if row < 0 else ascii_letters[col] + ascii_letters[row] for row, col in moves
            ]
        return ["" if move == PASS else format_move(move) for move in moves]

    root = {
        "FF": ["4"],
        "GM": [dialect.number],
        "CA": ["UTF-8"],
        "AP": [f"challenge:{__version__}"],
        "SZ": [str(board.size)],
        "PB": [printable(header.players[0])],
        "PW": [printable(header.players[1])],
        "RE": [printable(header.result) or result_code(board)],
    }
    if start != usual:
        # With AE, it makes no difference whether a reader begins with Othello's four discs.
        cleared = [cell for side in Side for cell in usual.cells(side) if start[cell] is None]
        root["AB"], root["AW"] = (points(start.cells(side)) for side in Side)
        root["AE"], root["PL"] = points(cleared), ["BW"[start.turn]]
    pieces = [b"(;"]
    for tag, values in root.items():
        if any(values):
            pieces += [b"[%b]" % sgf_grammar.escape_text(value.encode()) for value in values]
            pieces[-len(values)] = tag.encode() + pieces[-len(values)]
    for ply, text in enumerate(points(board.moves), start.turn):
        pieces.append(f";{'BW'[ply % 2]}[{text}]".encode())
    data: bytes = sgf_grammar.block_format([*pieces, b")\n"])
    return data.decode()
