"""`challenge solve`: the exact value of each position in a file."""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from challenge._cli._options import byte_count
from challenge._core.board import BaseBoard
from challenge._core.boundary import check_seconds
from challenge._core.game import Game
from challenge._core.types import MEGABYTE, Solution, SolveProgress
from challenge._games import GAMES
from challenge.records._positions import load_positions

_UNSOLVED = 3


def add_parser(subparsers: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = subparsers.add_parser(
        "solve",
        help="find the exact value of positions",
        description="Solve each position in a file, or the last position of each game in it. "
        "Scores are for the side to move. The exit status is 3 if any was not solved in time.",
    )
    add = parser.add_argument
    add("game", choices=GAMES, metavar="GAME", help=" or ".join(GAMES))
    add("file", metavar="FILE", help="positions or game records, or - for standard input")
    add("--time-limit", "--seconds", type=float, metavar="SECONDS", help="CPU time a position")
    add("--storage", type=byte_count, default="64M", metavar="BYTES", help="default: 64M")
    add(
        "--empties-to-winner",
        action="store_true",
        help="Othello: count empty squares for the winner, as today's tournaments do",
    )
    add("--json", action="store_true", help="print one JSON object for each position")
    return parser


def run(arguments: argparse.Namespace) -> int:
    game = GAMES[arguments.game]
    check_seconds(arguments.time_limit)
    options = {"seconds": arguments.time_limit, "storage": _storage(arguments.storage)}
    if arguments.empties_to_winner:
        if game.name != "othello":
            raise ValueError("--empties-to-winner is only for Othello")
        options["empties_to_winner"] = True

    status = 0
    for number, board in enumerate(load_positions(arguments.file, game), 1):
        started, solution = time.thread_time(), None
        try:
            with _progress_line(game, number) as progress:
                solution = game.solve(board, progress=progress, **options)
        except TimeoutError:
            status = _UNSOLVED
        except ValueError as error:
            raise ValueError(f"position {number}: {error}") from None
        describe = _json if arguments.json else _text
        print(describe(game, number, board, solution, time.thread_time() - started), flush=True)
    return status


def _storage(size: int) -> bytearray:
    if size < MEGABYTE:
        raise ValueError(f"--storage must be at least 1M, not {size} bytes")
    try:
        return bytearray(size)
    except (MemoryError, OverflowError):
        raise ValueError(f"there is not enough memory for a --storage of {size} bytes") from None


@contextmanager
def _progress_line(game: Game, number: int) -> Iterator[Callable[[SolveProgress], None] | None]:
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal:
        yield None
        return

    def show(found: SolveProgress) -> None:
        move = "" if found.move is None else f", best so far {game.format_move(found.move)}"
        line.update(f"{number}: {found.lower:+} to {found.upper:+}{move}, {found.nodes:,} nodes")

    with console.status(f"{number}:") as line:
        yield show


def _text(
    game: Game, number: int, board: BaseBoard, solution: Solution | None, seconds: float
) -> str:
    start = f"{number}: {game.side_names[board.turn]} to move"
    if solution is None:
        return f"{start}, not solved in {seconds:.2f} s"
    names = [game.format_move(move) for move in solution.line]
    play = f"best move {names[0]}" if names else "the game is over"
    line = f"; line {' '.join(names)}" if len(names) > 1 else ""
    return (
        f"{start}, score {solution.score:+}, {play} "
        f"({solution.nodes:,} nodes, {seconds:.2f} s){line}"
    )


def _json(
    game: Game, number: int, board: BaseBoard, solution: Solution | None, seconds: float
) -> str:
    fields = {"format": 1, "game": game.name, "position": number, "turn": board.turn.name.lower()}
    for name in ("score", "move", "line", "nodes"):
        fields[name] = getattr(solution, name, None)
    return json.dumps(fields | {"seconds": seconds})
