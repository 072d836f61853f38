"""Gives an entry the calls of a stored game again, to see where and why it fails."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from challenge._core.board.game import Game
from challenge._core.types import MEGABYTE, AnyMove, IllegalMoveError, Side
from challenge.arena._entries.cache import cached
from challenge.arena._entries.entry import BrokenEntry, Entrant, Entry, FileEntry
from challenge.arena._entries.specs import parse_entries
from challenge.arena._errors import Forfeit, out_of_time
from challenge.arena._referee.game import GameTask, new_player
from challenge.arena._referee.players.foreign import environment
from challenge.arena._referee.players.host_command import host_command, host_variables
from challenge.arena._referee.players.hosted import request_format
from challenge.arena._referee.players.player import Player, PlayerConfig, last_move
from challenge.arena._referee.processes.context import RunContext
from challenge.arena._results.folder import DEPENDENCIES
from challenge.arena._results.game_result import GameResult
from challenge.arena._stored import read_json

_DEBUG_SLOWDOWN = 30  # of a build with no optimisation and with the sanitizers, at the worst
_FRAME = re.compile(r"^ *#\d+ 0x\w+ in .*", re.M)
# In a sanitizer's report: the frames of the host, and the map of its shadow memory.
_NOISE = re.compile(
    r"^ *#\d+ 0x\w+ in \S*(challenge_call|call_prototype)\b.*\n( *#\d+ .*\n)*"
    r"|^Shadow bytes around.*\n((  |=>)0x.*\n)*",
    re.M | re.I,
)


@dataclass
class Replay:
    """What one entry did. Moves are counted from 1, and include the opponent's."""

    difference: tuple[int, AnyMove | None] | None = None
    """The first move that it chose otherwise, and its choice."""
    failure: tuple[int, str] | None = None
    """The move at which it forfeited, and what it did."""
    place: str | None = None
    """FILE:LINE, if the sanitizers stopped it in its own source."""
    first_error: str | None = None
    """FILE:LINE of the first error that they found and went on from."""
    output: str = ""
    command: str | None = None
    """Makes the same calls under a debugger."""


def find_entry(game: Game, entrant: Entrant, results: Path) -> tuple[Entry, bool]:
    """A stored contest's entry, and whether it is unchanged."""
    found = [
        each for spec in _places(entrant, results) for each in parse_entries(game, [spec]).items()
    ]
    for candidate, entry in found:
        if candidate.digest == entrant.digest:
            return entry, True
    return min((entry for _, entry in found), key=lambda one: isinstance(one, BrokenEntry)), False


def _places(entrant: Entrant, results: Path) -> Iterator[str]:
    """As it was given; and where it was then, since that path may be from another folder."""
    yield entrant.spec
    with suppress(OSError, ValueError, LookupError, TypeError):
        home = Path(read_json(results / DEPENDENCIES)["entries"][entrant.name]["home"])
        name = Path(entrant.spec.removeprefix("c32:")).name
        kind = "c32:" if entrant.spec.startswith("c32:") else ""
        for path in (home / name, home, *home.parents):
            if path.name == name and path.exists():
                yield f"{kind}{path}"


def replay(task: GameTask, record: GameResult, side: Side, debug: bool) -> Replay:
    entry, outcome = task.entries[side], Replay()
    with closing(RunContext()) as context:
        config = replace(task.config(side, context), output_bytes=MEGABYTE)
        turns = _turns(config, record, side)
        if debug and isinstance(entry, FileEntry):
            # A loop is stopped at the limit that it broke, so as not to wait 30 times as long.
            was_late = record.winner != side and "out of time" in (record.forfeit or "")
            time_limit = config.time_limit * (1 if was_late else _DEBUG_SLOWDOWN)
            config = replace(config, debug=True, time_limit=time_limit)
            if entry.language != "python":
                config = replace(config, memory=4 * config.memory + 1024 * MEGABYTE)
        player = new_player(entry, config)
        try:
            _call(player, config, record, turns, outcome, isinstance(entry, FileEntry))
        finally:
            outcome.output = player.close()
        if isinstance(entry, FileEntry):
            outcome.output = _NOISE.sub("", outcome.output)
            earlier, _, last = outcome.output.partition("DEADLYSIGNAL")
            outcome.first_error, outcome.place = _place(entry, earlier), _place(entry, last)
            outcome.command = _debugger_command(entry, config, record, turns)
    return outcome


def _turns(config: PlayerConfig, record: GameResult, side: Side) -> list[int]:
    """How many moves had been made at each of this side's calls, the last perhaps unanswered."""
    is_cut_short = not config.board_after(record.moves).is_over()
    calls = len(record.moves) + (is_cut_short and record.winner != side)
    return [ply for ply in range(record.opening_plies, calls) if ply % 2 == side]


def _call(
    player: Player,
    config: PlayerConfig,
    record: GameResult,
    turns: list[int],
    outcome: Replay,
    goes_on: bool,
) -> None:
    """With `goes_on`, the calls stay those of the record after the entry has left it."""
    game, ply = config.game, 0
    try:
        player.get_ready()
        for ply in turns:
            move = player.choose(record.moves[:ply])
            if player.seconds() > config.time_limit:
                raise out_of_time(config.time_limit)
            if outcome.difference or record.moves[ply : ply + 1] == (move,):
                continue
            if move is not None:
                game.push(config.board_after(record.moves[:ply]), move)
            if ply < len(record.moves):
                outcome.difference = ply + 1, move
                if not goes_on:
                    return
        player.check_limits()
    except IllegalMoveError as error:
        outcome.failure = ply + 1, f"made an illegal move: {error}"
    except Forfeit as forfeit:
        outcome.failure = ply + 1, str(forfeit)


def _place(entry: FileEntry, reports: str) -> str | None:
    """The first of the entry's own frames."""
    names = "|".join(map(re.escape, entry.sources.code))
    for frame in _FRAME.findall(reports):
        if line := re.search(rf"[ /]({names}):(\d+)", frame):
            return f"{entry.sources.root / line[1]}:{line[2]}"
    return None


def _debugger_command(
    entry: FileEntry, config: PlayerConfig, record: GameResult, turns: list[int]
) -> str:
    game, sources, request = config.game, entry.sources, request_format(config)
    views = (last_move(game, record.moves[max(ply - 2, 0) : ply]) for ply in turns)
    calls = b"".join(request % (*game.move_numbers(last), new) for last, new in views)

    def write(folder: Path) -> None:
        (folder / "calls").write_bytes(calls)
        if sources.is_folder:
            sources.write(folder / "copy" / sources.root.name)

    kept = cached((calls, sources.digest, sources.root.name), write)
    copy = kept / "copy" / sources.root.name if sources.is_folder else None
    variables = environment(config) | host_variables(entry, config, copy)
    variables["CHALLENGE_CALLS"] = os.fspath(kept / "calls")
    settings = ["env", *(f"{name}={value}" for name, value in variables.items())]
    command = host_command(entry, config, copy)
    if entry.language == "python":  # Its host starts pdb.
        return shlex.join([*settings, *command])
    wrapper = f"set exec-wrapper {shlex.join(settings)}"
    return shlex.join(["gdb", "-q", "-ex", wrapper, "-ex", "run", "--args", *command])
