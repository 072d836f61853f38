"""The game as an NBoard controller tells it: GGF at first, then a move at a time, with clocks."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from challenge._core.messages import excerpt
from challenge._core.types import PASS, IllegalMoveError, Move, Side
from challenge.othello import Board, format_move, parse_move

_PROPERTY = re.compile(r"\b([A-Z]{1,2})\[([^\[\]]*)\]")
_TIME = re.compile(r"(?:[0-9]{1,9}:){0,2}[0-9]{1,12}(?:\.[0-9]{0,20})?")


@dataclass
class TimedGame:
    board: Board = field(default_factory=Board)
    clocks: dict[Side, float] = field(default_factory=dict)
    """The seconds left to each side that has a clock."""

    @classmethod
    def from_ggf(cls, text: str) -> TimedGame:
        properties = _PROPERTY.findall(text)
        values = dict(properties)
        if "BO" not in values or not text.endswith(")"):
            raise ValueError("the game is not GGF with a BO, or is cut short")
        game = cls(Board.from_obf("".join(values["BO"].split()[1:])))
        for side, tag in zip(Side, ("TB", "TW"), strict=True):
            if seconds := _seconds(values.get(tag, values.get("TI", ""))):
                game.clocks[side] = seconds
        for tag, value in properties:
            if tag in ("B", "W"):
                game.play(value)
        return game

    def play(self, text: str) -> None:
        """MOVE, or MOVE/EVAL/TIME. A forced pass before it may have been left out."""
        name, _, time = f"{text}//".split("/", 2)
        board = self.board.copy()
        move = PASS if name.strip().upper() == "PA" else parse_move(name.strip())
        if move != PASS and board.legal_moves() == [PASS]:
            board.push(PASS)
        side = board.turn
        try:
            board.push(move)
        except IllegalMoveError:
            raise ValueError(f"{excerpt(name)} is not a legal move") from None
        self.board = board
        if side in self.clocks:
            self.clocks[side] -= _seconds(time)


def move_name(move: Move) -> str:
    return "PA" if move == PASS else format_move(move).upper()


def _seconds(text: str) -> float:
    """Of the [[hours:]minutes:]seconds at its start, or 0."""
    match = _TIME.match(text.strip())
    parts = match[0].split(":") if match else []
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))
