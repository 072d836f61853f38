"""`challenge tournament`: play a contest and print its standings."""

from __future__ import annotations

import argparse
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from challenge import get_include
from challenge._cli._options import add_swap, board_size, byte_count
from challenge._cli._output import warn
from challenge._core.board.sizes import size_text
from challenge._core.messages import errors_from
from challenge._core.types import AnyMove, Size
from challenge._games import GAMES

if TYPE_CHECKING:
    from challenge.arena._referee.plan import Plan

HELP = "play a round robin between entries"
_STARTERS = Path(get_include(), "challenge", "arena", "starters")
_ENTRIES = """\
entries:
  random, greedy, engine    built in; these three play when none is given
  engine:nodes=500          the engine with this effort for each move
  engine:seconds=1          the engine with this time for each game
  engine:weights=FILE       the engine with these weights; join options with commas
  FILE.py                   defines the prototype's Python form
  FILE.c .cp .cpp .pyx      defines the C prototype
  FILE.p .pas               a Pascal unit that defines it
  FILE.so                   a shared library that exports it
  FOLDER                    any of those in several files, with its data
  c32:FILE.c                the same, built with 4-byte longs and pointers
  'gtp:COMMAND; SET-UP...'  a GTP engine; {seed} and {size} are filled in for each game
  'nboard:COMMAND; ...'     the same for an Othello engine that speaks NBoard's protocol
  NAME=ENTRY                any of these, under a name

To write an entry, start from a copy of one in
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Play each pair of entries on each size with both colours, and score them."
    parser.epilog = f"{_ENTRIES}  {_STARTERS}"
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("game", nargs="?", metavar="GAME", help=f"{', '.join(GAMES)} (default: each in turn)")
    add("entries", nargs="*", default=[], metavar="ENTRY", help="see below")
    parser.set_defaults(trailing="entries")

    schedule = parser.add_argument_group("schedule")
    add = schedule.add_argument
    add("--sizes", type=_sizes, metavar="8,16", help="in Connect Four such as 7x6,9x7x5")
    add("--rounds", type=int, metavar="N", help="default: 1, or up to 10000 with --sprt")
    add("--seed", type=int, default=0, metavar="N", help="each game's seeds follow from it")
    add("--gauntlet", action="store_true", help="only the first entry meets each of the others")
    add(
        "--sprt",
        type=_sprt_terms,
        metavar="ELO0,ELO1[,ALPHA,BETA]",
        help="stop a match of two entries once it is clear which lead the first has",
    )
    add("--openings", type=Path, metavar="FILE", help="start from these games, one a round")
    add("--opening-plies", type=int, default=0, metavar="N", help="start with N random moves")
    add_swap(schedule)

    add = parser.add_argument_group("each entry's limits").add_argument
    add(
        "--time-limit", type=float, metavar="SECONDS", help="for a game (default: 10 x the columns)"
    )
    add_bytes = partial(add, type=byte_count, metavar="BYTES")
    add_bytes("--storage", default="1M", help="privStorage (default: 1M)")
    add_bytes("--memory", default="1G", help="all else (default: 1G)")
    add(
        "--tick-rate",
        type=float,
        default=1,
        metavar="FACTOR",
        help="how much faster TickCount() runs than its CPU clock",
    )

    add = parser.add_argument_group("running").add_argument
    add("--jobs", type=int, metavar="N", help="games at a time (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")
    add("--out", type=Path, metavar="DIR", help="keep each game here, and go on after a stop")
    add("--replace", action="store_true", help="entries that have changed play again in --out")
    add("--report", type=Path, metavar="FILE", help="write the HTML report here")
    add("--skip-broken", action="store_true", help="play without the entries that cannot")
    add("--keep-output", action="store_true", help="keep all that entries print, in --out")
    add("--json", action="store_true", help="print the results as JSON")


def run(arguments: argparse.Namespace) -> int:
    from challenge._cli import _tables
    from challenge.arena import write_report
    from challenge.arena._referee import runner

    games, entries = _games_and_entries(arguments)
    if arguments.report:
        _check_report_file(arguments.report, arguments.out)
    if arguments.scheduler:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for what we report in one line.
    for plan in _plans(games, entries, arguments):
        with _advice(plan, arguments), _tables.progress_bar(plan.contest.game) as progress:
            result = runner.run(
                plan,
                out=arguments.out,
                jobs=arguments.jobs,
                executor=None,
                scheduler=arguments.scheduler,
                progress=progress,
                notify=warn,
                skip_broken=arguments.skip_broken,
                keep_output=arguments.keep_output,
            )
        if arguments.json:
            print(json.dumps(result.to_json()))
        else:
            _tables.print_tournament(result)
        if arguments.report:
            write_report(result, arguments.report.absolute())
    return 0


@contextmanager
def _advice(plan: Plan, arguments: argparse.Namespace) -> Iterator[None]:
    """Tell how to go on without the broken entries."""
    from challenge.arena import EntryError

    try:
        yield
    except EntryError as error:
        sound = len(plan.entries) - len(error.failures)
        if error.failures and sound >= 2 and not arguments.skip_broken:
            gap = "\n\n" if "\n" in str(error) else " "
            error.args = (f"{error}{gap}(With --skip-broken, the other {sound} play.)",)
        raise


def _games_and_entries(arguments: argparse.Namespace) -> tuple[list[str], list[str]]:
    word = arguments.game
    if word is not None and word.lower() in GAMES:
        return [word.lower()], arguments.entries
    is_builtin = any(word in game.entries for game in GAMES.values())
    if word and word.isalnum() and not (is_builtin or Path(word).is_dir()):
        raise ValueError(f"{word!r} is not a game: choose from {', '.join(GAMES)}")
    for option in ("out", "report", "json", "openings"):
        if getattr(arguments, option):
            raise ValueError(f"--{option} needs a GAME: {', '.join(GAMES)}")
    return list(GAMES), [] if word is None else [word, *arguments.entries]


def _check_report_file(path: Path, out: Path | None) -> None:
    """Before the games, which may take hours."""
    if not (path.parent.is_dir() or path.parent == out):
        raise ValueError(f"--report: there is no folder {path.parent}")
    if path.is_dir() or path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--report needs the name of an .html file, not {path}")


def _plans(games: list[str], entries: list[str], arguments: argparse.Namespace) -> list[Plan]:
    """Of several games, those are played that the sizes and the entries' files suit."""
    from challenge.arena._entries.entry import BrokenEntry, FileEntry

    plans, refusals = [], []
    for game in games:
        try:
            plans.append(_plan(game, entries, arguments))
        except ValueError as error:
            refusals.append((game, error))
    if not plans:
        raise refusals[0][1]
    for game, refusal in refusals:
        warn(f"{GAMES[game].title} is left out: {refusal}")

    def misfits(plan: Plan) -> int:
        name = GAMES[plan.contest.game].prototype
        return sum(
            isinstance(entry, BrokenEntry)
            or (isinstance(entry, FileEntry) and not entry.sources.mention(name))
            for entry in plan.entries.values()
        )

    fewest = min(map(misfits, plans))
    return [plan for plan in plans if misfits(plan) == fewest]


def _plan(game: str, entries: list[str], arguments: argparse.Namespace) -> Plan:
    from challenge.arena import Sprt
    from challenge.arena._referee.plan import make_plan

    sizes, openings = arguments.sizes, list[list[AnyMove]]()
    if arguments.openings:
        size, openings = _read_openings(game, arguments.openings, arguments.swap)
        if sizes and set(map(GAMES[game].board_size, sizes)) != {size}:
            raise ValueError(
                f"the openings in {arguments.openings} are for size {size_text(size)} only"
            )
        sizes = [size]
    return make_plan(
        game,
        entries or None,
        sizes=sizes,
        rounds=arguments.rounds,
        seed=arguments.seed,
        time_limit=arguments.time_limit,
        storage=arguments.storage,
        memory=arguments.memory,
        tick_rate=arguments.tick_rate,
        gauntlet=arguments.gauntlet,
        sprt=arguments.sprt and Sprt(**arguments.sprt),
        opening_plies=arguments.opening_plies,
        openings=openings,
        swap=arguments.swap,
        replace=arguments.replace,
    )


def _read_openings(game: str, path: Path, swap: bool) -> tuple[Size, list[list[AnyMove]]]:
    from challenge.records._files import RecordFile
    from challenge.records._record import swap_option

    file = RecordFile(path, game=game, swap=swap)
    boards = [file.replay(index) for index in range(len(file.records))]
    size = boards[0].size
    for number, board in enumerate(boards, 1):
        rules = GAMES[game]
        if not isinstance(board, rules.board) or (
            board.size != size or board.root()._setup() != rules.new_board(size)._setup()
        ):
            raise ValueError(
                f"{path}: game {number} is not {game} on size {size_text(size)}, "
                "played from the usual start"
            )
        with errors_from(f"{path}: game {number} breaks the contest's rules"):
            replayed = rules.board_after(
                size, board.moves, **swap_option(swap and rules.conventions.swaps)
            )
        if replayed.is_over():
            raise ValueError(f"{path}: game {number} is a finished game, not an opening")
    return size, [board.moves for board in boards]


def _sizes(text: str) -> list[Size]:
    try:
        return [board_size(size) for size in text.split(",")]
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list such as 8,16 or 7x6") from None


def _sprt_terms(text: str) -> dict[str, float]:
    try:
        values = [float(value) for value in text.split(",")]
    except ValueError:
        values = []
    if len(values) not in (2, 4):
        raise argparse.ArgumentTypeError(f"{text!r} is not such as 0,20 or 0,20,0.05,0.05")
    return dict(zip(("elo0", "elo1", "alpha", "beta"), values, strict=False))
