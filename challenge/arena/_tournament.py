"""The two ways to have games played."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path

from challenge._core.types import MEGABYTE, AnyMove, Size
from challenge.arena._entries.entry import Agent
from challenge.arena._ratings.sprt import Sprt
from challenge.arena._referee.admission import admit
from challenge.arena._referee.game import play_observed
from challenge.arena._referee.plan import DEFAULT_MEMORY, make_plan
from challenge.arena._referee.processes.context import RunContext
from challenge.arena._referee.runner import run
from challenge.arena._results.game_result import GameResult
from challenge.arena._results.tournament_result import TournamentResult


def tournament(
    game: str,
    entries: Iterable[str | os.PathLike[str] | Agent] | None = None,
    *,
    sizes: Iterable[Size | str] | None = None,
    rounds: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    storage: int = MEGABYTE,
    memory: int = DEFAULT_MEMORY,
    tick_rate: float = 1,
    gauntlet: bool = False,
    sprt: Sprt | None = None,
    opening_plies: int = 0,
    openings: Iterable[Iterable[AnyMove]] = (),
    swap: bool = False,
    out: str | os.PathLike[str] | None = None,
    replace: bool = False,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    skip_broken: bool = False,
    keep_output: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> TournamentResult:
    """Play a round robin: in each round every pair meets on every size, with both colours.

    Args:
        game: "othello", "hex", "go" or "connect4".
        entries: written as on the command line, or an `Agent`; by default the built-in ones.
        sizes: such as 8; in Connect Four (7, 6), (9, 7, 5) or "9x7x5".
        rounds: 1 by default; with `sprt`, at most 10,000 by default.
        seed: each player's seed, and each random opening, follows from it.
        time_limit: each entry's CPU seconds for a game; 10 times the size by default.
        storage: bytes of privStorage, where the prototype has storageSize.
        memory: bytes that a foreign entry may use beside its storage.
        tick_rate: how much faster TickCount() runs than an entry's CPU clock.
        gauntlet: only the first entry meets each of the others.
        sprt: stop a match of two entries as soon as this test is decided.
        opening_plies: random moves to start from, after any of `openings`.
        openings: lists of moves to start from, one a round, in turn.
        swap: Hex has the swap rule. Entries that define the prototype cannot play then.
        out: a folder that keeps each game; the same call goes on where it stopped, and one with
            more entries, sizes or rounds plays only the new games.
        replace: an entry that has changed since it played in `out` plays its games again.
        jobs: games at a time; by default one for each core, or just one with an `Agent`.
        executor: where to play, instead of threads; it is left open.
        scheduler: the address of a Dask scheduler to play on.
        skip_broken: play without the entries that cannot, and log a warning for each.
        keep_output: keep what the entries print in each game, in `out`.
        progress: called with the games played and the games scheduled.

    Raises:
        EntryError: entries cannot play. This comes before any game, and lists them all.
        ValueError: the terms are wrong, or `out` is in use or holds a different contest.
        ConnectionError: the Dask cluster cannot be reached, or fails.

    >>> from challenge import arena
    >>> arena.tournament("hex", ["random", "greedy"], sizes=[8]).places
    {'greedy': 1, 'random': 2}
    """
    plan = make_plan(
        game,
        entries,
        sizes=sizes,
        rounds=rounds,
        seed=seed,
        time_limit=time_limit,
        storage=storage,
        memory=memory,
        tick_rate=tick_rate,
        gauntlet=gauntlet,
        sprt=sprt,
        opening_plies=opening_plies,
        openings=openings,
        swap=swap,
        replace=replace,
    )
    folder = None if out is None else Path(out)
    return run(
        plan,
        out=folder,
        jobs=jobs,
        executor=executor,
        scheduler=scheduler,
        progress=progress,
        skip_broken=skip_broken,
        keep_output=keep_output,
    )


def play_game(
    game: str,
    first: str | os.PathLike[str] | Agent,
    second: str | os.PathLike[str] | Agent,
    *,
    size: Size | str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    storage: int = MEGABYTE,
    memory: int = DEFAULT_MEMORY,
    tick_rate: float = 1,
    opening: Iterable[AnyMove] = (),
    swap: bool = False,
) -> GameResult:
    """Referee one game: the first that `tournament` would play with these arguments.

    Args:
        game, seed, time_limit, storage, memory, tick_rate, swap: as for `tournament`.
        first, second: the entries, in the order in which they move.
        size: by default the first of the game's usual sizes.
        opening: moves to start from.

    Raises:
        EntryError: an entry cannot play. One that fails during the game forfeits instead.
        ValueError: the terms are wrong.

    >>> from challenge import arena
    >>> arena.play_game("hex", "greedy", "random", size=9).winner
    <Side.FIRST: 0>
    """
    moves = list(opening)
    plan = make_plan(
        game,
        [first, second],
        sizes=None if size is None else [size],
        seed=seed,
        time_limit=time_limit,
        storage=storage,
        memory=memory,
        tick_rate=tick_rate,
        openings=[moves] if moves else [],
        swap=swap,
    )
    with closing(RunContext()) as context:
        admit(plan, context, threads=1)
        return play_observed(plan.task(plan.contest.pairing(1)), context, observe=False).game
