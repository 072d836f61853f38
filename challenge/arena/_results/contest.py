"""The terms of a contest, and its schedule: a double round robin, or a gauntlet."""

from __future__ import annotations

import hashlib
import itertools
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from challenge._core.types import AnyMove, Size
from challenge._games import GAMES
from challenge.arena._entries.entry import Entrant
from challenge.arena._ratings.sprt import Sprt
from challenge.arena._stored import as_json, number, typed

MAX_ENTRIES = 1000
REVISION = 2


@dataclass(frozen=True)
class Pairing:
    """One game of the schedule."""

    number: int
    round: int
    size: Size
    first: str
    second: str


@dataclass(frozen=True)
class Contest:
    """All that decides the games. How and where they run is not part of it."""

    game: str
    entries: tuple[Entrant, ...]
    sizes: tuple[Size, ...]
    rounds: int
    seed: int
    time_limit: float | None
    storage: int
    memory: int
    gauntlet: bool
    sprt: Sprt | None
    opening_plies: int
    openings: tuple[tuple[AnyMove, ...], ...]
    tick_rate: float = 1.0
    revision: int = REVISION
    """Of the rule that stops an SPRT."""
    carried_over: int = 0
    """The games of an SPRT that were played under an earlier revision. It cannot stop sooner."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(entry.name for entry in self.entries)

    @cached_property
    def _round(self) -> list[tuple[Size, str, str]]:
        """A round's games, in pairs with the colours swapped."""
        pairs = list(itertools.combinations(self.names, 2))
        if self.gauntlet:
            pairs = pairs[: len(self.names) - 1]
        return [
            game
            for size in self.sizes
            for one, other in pairs
            for game in ((size, one, other), (size, other, one))
        ]

    def check_length(self) -> None:
        if len(self.entries) > MAX_ENTRIES:
            raise ValueError(f"a contest has at most {MAX_ENTRIES:,} entries")
        if len(self.sizes) * len(self.entries) * (len(self.entries) - 1) > MAX_ENTRIES**2:
            raise ValueError(f"a round has at most {MAX_ENTRIES**2:,} games: take fewer sizes")

    @property
    def games_per_round(self) -> int:
        return len(self._round)

    @property
    def game_count(self) -> int:
        return self.rounds * self.games_per_round

    def pairing(self, number: int) -> Pairing:
        """The game with this number, counted from 1."""
        if not 1 <= number <= self.game_count:
            raise ValueError(f"the schedule has no game {number}")
        rounds_before, index = divmod(number - 1, self.games_per_round)
        return Pairing(number, rounds_before + 1, *self._round[index])

    def schedule(self) -> Iterator[Pairing]:
        return map(self.pairing, range(1, self.game_count + 1))

    def seed_for(self, *purpose: object) -> int:
        """A seed of 31 bits, which any engine takes, and never 0, which to some means the clock."""
        digest = hashlib.sha256(json.dumps([self.seed, *purpose]).encode()).digest()
        return int.from_bytes(digest[:8], "big") % (2**31 - 1) + 1

    def to_json(self) -> dict[str, Any]:
        return as_json(asdict(self))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Contest:
        sprt, time_limit = data["sprt"], data["time_limit"]
        contest = cls(
            game=typed(data["game"], str),
            entries=tuple(
                Entrant(*(typed(entry[key], str) for key in ("name", "spec", "digest")))
                for entry in data["entries"]
            ),
            sizes=tuple(map(numbers_from_json, data["sizes"])),
            rounds=typed(data["rounds"], int),
            seed=typed(data["seed"], int),
            time_limit=None if time_limit is None else number(time_limit),
            storage=typed(data["storage"], int),
            memory=typed(data["memory"], int),
            gauntlet=typed(data["gauntlet"], bool),
            sprt=None
            if sprt is None
            else Sprt(sprt["elo0"], sprt["elo1"], alpha=sprt["alpha"], beta=sprt["beta"]),
            opening_plies=typed(data["opening_plies"], int),
            openings=tuple(map(moves_from_json, data["openings"])),
            tick_rate=number(data.get("tick_rate", 1)),
            revision=typed(data.get("revision", 1), int),
            carried_over=typed(data.get("carried_over", 0), int),
        )
        if contest.revision > REVISION:
            raise ValueError(f"revision {contest.revision} is from a newer release of challenge")
        if contest.sprt and len(contest.entries) != 2:
            raise ValueError(f"an SPRT compares two entries, not {len(contest.entries)}")
        contest.check_length()
        if contest.game_count < 1 or len(set(contest.names)) < len(contest.names):
            raise ValueError("a contest needs a round, a size and two entries with different names")
        if contest.game not in GAMES:
            raise ValueError(f"this release has no game {contest.game!r:.40}")
        for size in contest.sizes:
            if GAMES[contest.game].board_size(size) != size:
                raise ValueError(f"the size {size} is not written in full")
        return contest


def numbers_from_json(value: object) -> int | tuple[int, ...]:
    """A size or a move: a number, or a list of them."""
    if isinstance(value, list):
        return tuple(typed(each, int) for each in value)
    return typed(value, int)


def moves_from_json(moves: object) -> tuple[AnyMove, ...]:
    return tuple(map(numbers_from_json, typed(moves, list)))
