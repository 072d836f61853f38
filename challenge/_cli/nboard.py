"""`challenge nboard`: serve the Othello engine to NBoard, or to a match runner."""

import argparse
import math
import sys

from challenge._cli._options import byte_count, search_storage
from challenge._nboard import Server, serve

HELP = "serve the Othello engine over the NBoard protocol"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Serve the Othello engine over version 2 of the NBoard protocol, on standard input and "
        "output. The controller's depth and clock set the effort."
    )
    add = parser.add_argument
    add("--nodes", type=int, metavar="N", help="the most nodes for a move")
    add("--seconds", type=float, help="the most CPU time for a move")
    add("--seed", type=int, default=0, metavar="N", help="gives other games")
    add("--storage", type=byte_count, default="1M", metavar="BYTES", help="default: 1M")


def run(arguments: argparse.Namespace) -> int:
    for option in ("nodes", "seconds"):
        value = getattr(arguments, option)
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"--{option} must be above 0, not {value}")
    storage = search_storage(arguments.storage)
    server = Server(storage, arguments.seed, arguments.nodes, arguments.seconds)
    serve(server.obey, sys.stdin.fileno(), sys.stdout.buffer)
    return 0
