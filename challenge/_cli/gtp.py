"""`challenge gtp`: serve the engine to a graphical board or a match runner."""

import argparse
import math
import sys

from challenge._cli._options import add_game, board_size
from challenge._core.levels import LADDER
from challenge._games import GAMES
from challenge._gtp import Server, serve
from challenge._opponent import Opponent

HELP = "serve the engine over GTP"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Serve the engine over GTP 2, on standard input and output."
    add_game(parser)
    parser.add_argument("--size", type=board_size, help="the size until `boardsize` is sent")
    parser.add_argument("--level", default="full", help=f"{', '.join(LADDER)} or full (default)")
    parser.add_argument("--nodes", type=int, metavar="N", help="the most nodes for a move")
    parser.add_argument("--seconds", type=float, help="the most CPU time for a move")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="gives other games")
    parser.add_argument(
        "--skip-i", action="store_true", help="no column is called i, as in GoGui and Sabaki"
    )


def run(arguments: argparse.Namespace) -> int:
    game = GAMES[arguments.game]
    level = game.levels[arguments.level].with_effort(arguments.nodes, arguments.seconds)
    for option in ("nodes", "seconds"):
        value = getattr(arguments, option)
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"--{option} must be above 0, not {value}")
    opponent = Opponent(game, level, arguments.seed)
    server = Server(opponent, arguments.size, skip_i=arguments.skip_i)
    serve(server.commands, sys.stdin.buffer, sys.stdout.buffer)
    return 0
