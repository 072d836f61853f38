"""Kinds of value that several subcommands take."""

import argparse
import re
from collections.abc import Collection
from mmap import mmap

from challenge._core.board.sizes import parse_size
from challenge._core.storage.pages import new_storage
from challenge._core.types import MEGABYTE, Size
from challenge._games import GAMES
from challenge.records._formats import NAMES

_UNITS = {"": 1, "k": 1024, "m": MEGABYTE, "g": 1024 * MEGABYTE}


def byte_count(text: str) -> int:
    match = re.fullmatch(r"(\d{1,30})\s*([kmg]?)i?b?", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 4194304, 4M or 1G")
    return int(match[1]) * _UNITS[match[2]]


def board_size(text: str) -> Size:
    try:
        return parse_size(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_game(parser: argparse.ArgumentParser, names: Collection[str] = GAMES) -> None:
    parser.add_argument(
        "game", type=str.lower, choices=names, metavar="GAME", help=", ".join(names)
    )


def add_no_resign(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-resign", action="store_true", help="Go: play out a hopeless game")


def add_swap(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--swap", action="store_true", help="Hex: with the swap rule")


def check_swap(arguments: argparse.Namespace) -> None:
    if arguments.swap and not GAMES[arguments.game].conventions.swaps:
        raise ValueError("--swap is only for Hex")


def add_record_format(parser: argparse.ArgumentParser, of: str) -> None:
    parser.add_argument(
        "--format", choices=NAMES, metavar="FORMAT", help=f"of {of} (default: by its content)"
    )


def search_storage(size: int) -> mmap:
    if size < MEGABYTE:
        raise ValueError(f"--storage must be at least 1M, not {size} bytes")
    try:
        return new_storage(size)
    except (OSError, OverflowError):
        raise ValueError(f"there is not enough memory for a --storage of {size} bytes") from None
