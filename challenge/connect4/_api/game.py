"""Connect Four as a contest: its line in the table of games."""

from challenge._core.board.game import Conventions, DrawingStyle, Game, Notation
from challenge._core.board.scoring import timed_scores
from challenge._core.board.symmetry import IDENTITY, MIRROR
from challenge.connect4 import _module
from challenge.connect4._api.analysis import analyse
from challenge.connect4._api.board import Board
from challenge.connect4._api.engine import best_move
from challenge.connect4._api.levels import LEVELS
from challenge.connect4._api.notation import format_move, parse_move
from challenge.connect4._api.solver import solve

GAME = Game(
    name="connect4",
    prototype="ConnectFour",
    has_storage_size=True,
    no_move=-1,
    side_names=("Red", "Yellow"),
    board=Board,
    entry_sizes=(range(1, 65), range(1, 65), range(1, 1025)),
    tournament_sizes=((7, 6, 4), (9, 7, 5)),
    entries={
        "random": _module.random_entry,
        "greedy": _module.greedy_entry,
        "engine": _module.ConnectFour,
    },
    scores=timed_scores,
    best_move=best_move,
    analyse=analyse,
    levels=LEVELS,
    solve=solve,
    symmetries=(IDENTITY, MIRROR),
    notation=Notation(
        format_move=lambda col, size: format_move(col),
        parse_move=lambda text, size: parse_move(text, size[0]),
        column_name=format_move,
        row_name=lambda row, rows: "",
        example="4",
    ),
    style=DrawingStyle(
        grid="holes",
        ground="#2b5cb8",
        ink="#1b3c7a",
        pieces=("#e03c31", "#f6c915"),
        piece_names=("Red", "Yellow"),
    ),
    # SGF has no number for this game.
    conventions=Conventions(
        names=("Connect Four", "Connect4"),
        sgf_number="connect4",
        count_tells_turn=True,
        moves_per_cell=0.9,
    ),
)
