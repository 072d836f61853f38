"""Hex as a contest: its scoring, and its line in the table of games."""

from challenge._core.game import Game
from challenge._core.notation import format_move, parse_move
from challenge._core.types import Side
from challenge.hex._board import Board
from challenge.hex._engine import best_move, solve
from challenge.hex._kernel import kernel
from challenge.hex._notation import read_positions

_POINTS_FOR_A_WIN = 10


def score(won: bool, seconds: float, size: int) -> float:
    """A player's 1997 score, from whether it won and its own seconds."""
    return _POINTS_FOR_A_WIN - seconds / size if won else 0.0


def _scores(
    board: Board, seconds: tuple[float, float], forfeited: Side | None
) -> tuple[float, float]:
    winner = board.winner() if forfeited is None else Side(forfeited).opponent
    return (
        score(winner == Side.FIRST, seconds[0], board.size),
        score(winner == Side.SECOND, seconds[1], board.size),
    )


GAME = Game(
    name="hex",
    prototype="Hex",
    has_storage_size=False,
    side_names=("V", "H"),
    board=Board,
    board_sizes=range(2, 65),
    entry_sizes=range(8, 65),
    tournament_sizes=(8, 11),
    entries={
        "random": kernel.random_entry,
        "greedy": kernel.greedy_entry,
        "engine": kernel.Hex,
    },
    scores=_scores,
    best_move=best_move,
    solve=solve,
    format_move=format_move,
    parse_move=parse_move,
    read_positions=read_positions,
)
