"""`challenge solve`: the exact value of each position in a file."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from challenge._cli._options import (
    add_game,
    add_record_format,
    add_swap,
    board_size,
    byte_count,
    check_swap,
    search_storage,
)
from challenge._core.binding.calls import check_seconds
from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import errors_from
from challenge._core.threads import check_threads, usable_cores
from challenge._core.types import AnyMove, Solution, SolveProgress
from challenge._games import GAMES
from challenge.records._positions import load_positions
from challenge.records._text import source_name

HELP = "find the exact value of positions"
_UNSOLVED = 3
_THREADED = "othello", "connect4"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Solve each position in a file, or the last position of each game in it. "
        "Scores are for the side to move. The exit status is 3 if any was not solved in time."
    )
    add = parser.add_argument
    add_game(parser, [name for name, game in GAMES.items() if game.solve])
    add(
        "file",
        metavar="FILE",
        help="positions or game records, - for standard input, a link, or moves such as 4453",
    )
    add_record_format(parser, "FILE")
    add("--size", type=board_size, help="Connect Four: such as 7x6 or 9x7x5, for lines without one")
    add("--all-moves", "--all-columns", action="store_true", help="score every legal move")
    add("--time-limit", "--seconds", type=float, metavar="SECONDS", help="CPU time a position")
    add("--threads", type=int, metavar="N", help="Othello, Connect Four (default: every core)")
    add("--storage", type=byte_count, default="64M", metavar="BYTES", help="default: 64M")
    add(
        "--empties-to-winner",
        action="store_true",
        help="Othello: count empty squares for the winner, as today's tournaments do",
    )
    add_swap(parser)
    add("--json", action="store_true", help="print one JSON object for each position")


def run(arguments: argparse.Namespace) -> int:
    game = GAMES[arguments.game]
    assert game.solve
    check_seconds(arguments.time_limit)
    check_swap(arguments)
    options = {"seconds": arguments.time_limit, "storage": search_storage(arguments.storage)}
    if arguments.empties_to_winner:
        if game.name != "othello":
            raise ValueError("--empties-to-winner is only for Othello")
        options["empties_to_winner"] = True
    threads = usable_cores() if arguments.threads is None else check_threads(arguments.threads)
    if game.name in _THREADED:
        options["threads"] = threads
    elif arguments.threads not in (None, 1):
        raise ValueError("--threads above 1 is only for Othello and Connect Four")

    status = 0
    boards = load_positions(arguments.file, game, arguments.size, arguments.format, arguments.swap)
    for number, board in enumerate(boards, 1):
        solution, scores = None, None
        place = f"{source_name(arguments.file)}: position {number}"
        try:
            with errors_from(place), _progress_line(game, board, number) as progress:
                solve = partial(game.solve, progress=progress, **options)
                started = time.process_time()
                if arguments.all_moves and not board.is_over():
                    solution, scores = _solve_each_move(solve, board, arguments.time_limit)
                else:
                    solution = solve(board)
        except TimeoutError:
            status = _UNSOLVED
        found = _Found(game, number, board, solution, scores, time.process_time() - started)
        print(found.json() if arguments.json else found.text(), flush=True)
    return status


def _solve_each_move(
    solve: Callable[..., Solution], board: BaseBoard, seconds: float | None
) -> tuple[Solution, dict[AnyMove, int]]:
    """The time limit is for all the moves together."""
    started, replies = time.process_time(), {}
    for move in board.legal_moves():
        left = seconds and seconds - (time.process_time() - started)
        if left is not None and left <= 0:
            raise TimeoutError
        after = board.copy()
        after.push(move)
        replies[move] = solve(after, seconds=left)
    scores = {move: -reply.score for move, reply in replies.items()}
    best, nodes = max(scores, key=scores.__getitem__), sum(each.nodes for each in replies.values())
    return Solution(scores[best], best, nodes, (best, *replies[best].line)), scores


@contextmanager
def _progress_line(
    game: Game, board: BaseBoard, number: int
) -> Iterator[Callable[[SolveProgress], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console

    def show(found: SolveProgress) -> None:
        name = found.move is not None and game.notation.format_move(found.move, board.size)
        move = f", best so far {name}" if name else ""
        line.update(f"{number}: {found.lower:+} to {found.upper:+}{move}, {found.nodes:,} nodes")

    with Console(stderr=True).status(f"{number}:") as line:
        yield show


@dataclass(frozen=True)
class _Found:
    game: Game
    number: int
    board: BaseBoard
    solution: Solution | None
    scores: dict[AnyMove, int] | None
    seconds: float

    def _name(self, move: AnyMove) -> str:
        return self.game.notation.format_move(move, self.board.size)

    def text(self) -> str:
        start = f"{self.number}: {self.game.side_names[self.board.turn]} to move"
        if self.solution is None:
            return f"{start}, not solved in {self.seconds:.2f} s"
        names = [self._name(move) for move in self.solution.line]
        play = f"best move {names[0]}" if names else "the game is over"
        line = f"; line {' '.join(names)}" if len(names) > 1 else ""
        each = [f"{self._name(move)}: {score:+}" for move, score in (self.scores or {}).items()]
        return (
            f"{start}, score {self.solution.score:+}, {play} "
            f"({self.solution.nodes:,} nodes, {self.seconds:.2f} s){line}"
            + (f"\n   {', '.join(each)}" if each else "")
        )

    def json(self) -> str:
        fields: dict[str, Any] = {"format": 1, "game": self.game.name, "position": self.number}
        fields["turn"] = self.board.turn.name.lower()
        for name in ("score", "move", "line", "nodes"):
            fields[name] = getattr(self.solution, name, None)
        if self.scores is not None:
            fields["moves"] = [{"move": move, "score": each} for move, each in self.scores.items()]
        return json.dumps(fields | {"seconds": self.seconds})
