"""`challenge gtp`: serve the engine to a graphical board or a match runner."""

import argparse
import math
import sys

from challenge._cli._options import add_game, add_no_resign, add_swap, board_size, check_swap
from challenge._core.levels import LADDER
from challenge._games import GAMES
from challenge._gtp import Server, serve
from challenge._gtp.arguments import rules_from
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
    add_swap(parser)
    add_no_resign(parser)
    parser.add_argument("--rules", metavar="NAME", help="Go: such as japanese (default: chinese)")
    parser.add_argument("--gtp-name", metavar="TEXT", help="the answer to `name`")
    parser.add_argument("--gtp-version", metavar="TEXT", help="the answer to `version`")


def run(arguments: argparse.Namespace) -> int:
    game = GAMES[arguments.game]
    level = game.levels[arguments.level].with_effort(arguments.nodes, arguments.seconds)
    for option in ("nodes", "seconds"):
        value = getattr(arguments, option)
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"--{option} must be above 0, not {value}")
    check_swap(arguments)
    if arguments.rules is not None and not game.territory:
        raise ValueError("--rules is only for Go")
    rules = None if arguments.rules is None else rules_from(arguments.rules)
    opponent = Opponent(game, level, arguments.seed, not arguments.no_resign)
    server = Server(
        opponent, arguments.size, skip_i=arguments.skip_i, swap=arguments.swap, rules=rules
    )
    # Lizzie goes by these to tell what an engine can do.
    if arguments.gtp_name:
        server.commands["name"] = lambda: arguments.gtp_name
    if arguments.gtp_version:
        server.commands["version"] = lambda: arguments.gtp_version
    unbuffered = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    serve(server.commands, unbuffered, sys.stdout.buffer)
    return 0
