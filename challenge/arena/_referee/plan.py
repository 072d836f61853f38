"""Checks a contest's terms, and turns its schedule into games that can be played anywhere."""

import dataclasses
import math
import operator
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, SupportsFloat

import psutil

from challenge._core.board.game import Game
from challenge._core.board.sizes import size_numbers, size_text
from challenge._core.messages import errors_from
from challenge._core.types import MEGABYTE, PASS, AnyMove, Size
from challenge._games import GAMES
from challenge.arena._entries.entry import Entrant, Entry, FileEntry
from challenge.arena._entries.specs import Spec, parse_entries
from challenge.arena._ratings.sprt import Sprt
from challenge.arena._referee.game import GameTask
from challenge.arena._results.contest import Contest, Pairing
from challenge.arena._results.extension import stored_names
from challenge.arena._results.folder import CONTEST, GameLog, open_log, read_contest
from challenge.records._record import swap_option

DEFAULT_MEMORY = 1024 * MEGABYTE
SPRT_ROUNDS = 10_000
# By Hex's formula, a win that takes longer than this is worth nothing.
SECONDS_PER_COLUMN = 10


@dataclass(frozen=True)
class Plan:
    contest: Contest
    entries: dict[str, Entry]
    labels: frozenset[str] = frozenset()
    """The names that were given as NAME=ENTRY."""
    replace: bool = False
    """Whether an entry that has changed may replace its old self in a results folder."""
    left_out: tuple[Entrant, ...] = ()
    """The entries that were given, but cannot play."""

    @contextmanager
    def kept_in(
        self, folder: Path, now: str, notify: Callable[[str], object]
    ) -> Iterator[tuple["Plan", GameLog]]:
        """The folder's log, and this plan with the names and numbers that it has there."""
        contest, entries = self.contest, self.entries
        if (folder / CONTEST).exists():
            stored = read_contest(folder)[0]
            names = stored_names(stored, contest, self.labels)
            for old in (old for old in stored.entries if old.name not in names):
                if any(old.name == new.name or old.spec == new.spec for new in self.left_out):
                    raise ValueError(
                        f"{old.name} is already in the contest in {folder}, and so cannot be left "
                        "out: mend it, or put back the version that played"
                    )
            renamed = list(zip(names, contest.entries, strict=True))
            entries = {name: entries[entrant.name] for name, entrant in renamed}
            field = tuple(dataclasses.replace(entrant, name=name) for name, entrant in renamed)
            contest = dataclasses.replace(contest, entries=field)
        with open_log(
            folder, contest, entries, now, may_replace=self.replace, notify=notify
        ) as log:
            yield dataclasses.replace(self, contest=log.scoreboard.contest, entries=entries), log

    def task(self, pairing: Pairing) -> GameTask:
        contest = self.contest
        game = pairing.round, pairing.size, pairing.first, pairing.second
        return GameTask(
            game=contest.game,
            pairing=pairing,
            entries=(self.entries[pairing.first], self.entries[pairing.second]),
            seeds=(contest.seed_for("first", *game), contest.seed_for("second", *game)),
            opening=self._opening(pairing),
            time_limit=contest.time_limit or SECONDS_PER_COLUMN * size_numbers(pairing.size)[0],
            storage=contest.storage,
            memory=contest.memory,
            tick_rate=contest.tick_rate,
            swap=contest.swap,
        )

    def _opening(self, pairing: Pairing) -> tuple[AnyMove, ...]:
        """The same for every game of a round on one size, and so for both colours."""
        contest = self.contest
        book = contest.openings or [()]
        board = contest.board_after(pairing.size, book[(pairing.round - 1) % len(book)])
        rng = random.Random(contest.seed_for("opening", pairing.round, pairing.size))
        for _ in range(contest.opening_plies):
            moves = [move for move in board.legal_moves() if move != PASS] or [PASS]
            board.push(moves[int(rng.random() * len(moves))])
            if board.is_over():
                board.pop()
                break
        return tuple(board.moves)


def make_plan(
    game: str,
    entries: Iterable[Spec] | None,
    *,
    sizes: Iterable[Size | str] | None,
    rounds: int | None = None,
    seed: int,
    time_limit: float | None,
    storage: int,
    memory: int,
    tick_rate: float = 1,
    gauntlet: bool = False,
    sprt: Sprt | None = None,
    opening_plies: int = 0,
    openings: Iterable[Iterable[AnyMove]],
    swap: bool = False,
    replace: bool = False,
) -> Plan:
    if game not in GAMES:
        raise ValueError(f"{game!r} is not a game: choose from {', '.join(GAMES)}")
    rules = GAMES[game]
    if isinstance(entries, str):
        raise TypeError("entries must be a list of entries, not one string")
    if not isinstance(sprt, Sprt | None):
        raise TypeError(f"sprt must be such as arena.Sprt(0, 20), not {sprt!r:.40}")
    if not isinstance(time_limit, SupportsFloat | None):
        raise TypeError(f"the time limit must be a number of seconds, not {time_limit!r:.40}")
    if time_limit is not None and not 0 < time_limit < math.inf:
        raise ValueError(f"the time limit must be a number of seconds above 0, not {time_limit}")
    if not 1e-6 <= tick_rate <= 1e6:
        raise ValueError(f"the tick rate must be from 0.000001 to 1000000, not {tick_rate}")
    if swap and not rules.conventions.swaps:
        raise ValueError("the swap rule is only for Hex")
    if rounds is None:
        rounds = SPRT_ROUNDS if sprt else 1
    checked_sizes = _checked_sizes(rules, rules.tournament_sizes if sizes is None else sizes)
    specs = list(rules.entries if entries is None else entries)
    field = parse_entries(rules, specs)
    contest = Contest(
        game=game,
        entries=tuple(field),
        sizes=checked_sizes,
        rounds=at_least(1, rounds, "rounds"),
        seed=operator.index(seed),
        time_limit=None if time_limit is None else float(time_limit),
        storage=_checked_storage(rules, storage),
        memory=at_least(MEGABYTE, memory, "the memory limit in bytes"),
        tick_rate=float(tick_rate),
        gauntlet=bool(gauntlet),
        sprt=sprt,
        opening_plies=at_least(0, opening_plies, "the opening's plies"),
        openings=_checked_openings(rules, checked_sizes, openings, swap),
        swap=bool(swap),
    )
    contest.check_length()
    if len(field) < 2:
        raise ValueError("a tournament needs at least two entries")
    if sprt and len(field) != 2:
        raise ValueError(f"an SPRT compares two entries, not {len(field)}")
    for entrant, entry in field.items():
        for size in checked_sizes if isinstance(entry, FileEntry) else ():
            with errors_from(f"{entrant.name} has the prototype's sizes"):
                rules.entry_size(size)
        if swap and isinstance(entry, FileEntry):
            raise ValueError(
                f"{entrant.name} cannot play with the swap rule, as the prototype has none: "
                "only built-in entries, engines and agents can"
            )
        if (contest.opening_plies or contest.openings) and isinstance(entry, FileEntry):
            raise ValueError(
                f"{entrant.name} cannot start from an opening, as the prototype has no way to "
                "tell an entry of moves made for it: only built-in entries, engines and agents can"
            )
    labels = frozenset(each.name for each in field if f"{each.name}={each.spec}" in specs)
    return Plan(contest, {each.name: entry for each, entry in field.items()}, labels, bool(replace))


def at_least(least: int, value: int, name: str) -> int:
    if operator.index(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return operator.index(value)


def _checked_sizes(game: Game, sizes: Iterable[Size | str]) -> tuple[Size, ...]:
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise TypeError(f"sizes must be a list of sizes, not {sizes!r:.40}")
    given: list[Any] = [
        tuple(size) if isinstance(size, Iterable) and not isinstance(size, str) else size
        for size in sizes
    ]  # A size may be a row of a NumPy array.
    distinct = tuple(dict.fromkeys(map(game.board_size, given)))
    if not distinct:
        raise ValueError("a tournament needs at least one size")
    return distinct


def _checked_storage(game: Game, storage: int) -> int:
    storage = at_least(MEGABYTE, storage, "the storage in bytes")
    if storage != MEGABYTE and not game.has_storage_size:
        raise ValueError(f"{game.prototype} has no storageSize, so its storage is always 1 MB")
    if 2 * storage > psutil.virtual_memory().total:
        raise ValueError(f"this machine has no room for two storages of {storage} bytes")
    return storage


def _checked_openings(
    game: Game, sizes: Sequence[Size], openings: Iterable[Iterable[AnyMove]], swap: bool
) -> tuple[tuple[AnyMove, ...], ...]:
    checked = []
    for number, opening in enumerate(map(list, openings), 1):
        for size in sizes:
            with errors_from(f"opening {number}, on size {size_text(size)}"):
                board = game.board_after(size, opening, **swap_option(swap))
            if board.is_over():
                raise ValueError(f"opening {number} is a finished game")
        checked.append(tuple(board.moves))
    return tuple(checked)
