"""The terms of a contest, and its games by their numbers."""

from __future__ import annotations

import bisect
import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from challenge._core.board.protocol import BaseBoard
from challenge._core.types import AnyMove, Size
from challenge._games import GAMES
from challenge.arena._entries.entry import Entrant
from challenge.arena._ratings.sprt import Sprt
from challenge.arena._results.schedule import Block, Stage, blocks
from challenge.arena._stored import FORMAT, as_json, number, typed
from challenge.records._record import swap_option

MAX_ENTRIES = 1000
MAX_STAGES = 1000
MAX_FIXTURES = 5_000_000
"""The games of one round of each stage, together."""
REVISION = 2
STAGED_FORMAT = 2
"""Of a contest with earlier stages or the swap rule, which a reader of format 1 would misread."""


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
    earlier: tuple[Stage, ...] = ()
    """What it was before each time that entries or sizes were added, or entries replaced."""
    swap: bool = False

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(entry.name for entry in self.entries)

    @property
    def format(self) -> int:
        return STAGED_FORMAT if self.earlier or self.swap else FORMAT

    @property
    def stages(self) -> tuple[Stage, ...]:
        return *self.earlier, Stage(self.names, self.sizes, self.rounds)

    @cached_property
    def _blocks(self) -> list[Block]:
        return blocks(self.stages, self.gauntlet)

    def board_after(self, size: Size, moves: Iterable[AnyMove]) -> BaseBoard:
        return GAMES[self.game].board_after(size, moves, **swap_option(self.swap))

    def check_length(self) -> None:
        if len(self.entries) > MAX_ENTRIES:
            raise ValueError(f"a contest has at most {MAX_ENTRIES:,} entries")
        if len(self.sizes) * len(self.entries) * (len(self.entries) - 1) > MAX_ENTRIES**2:
            raise ValueError(f"a round has at most {MAX_ENTRIES**2:,} games: take fewer sizes")
        fixtures = sum(len(each.sizes) * len(each.entries) ** 2 for each in self.stages)
        if len(self.earlier) > MAX_STAGES or fixtures > MAX_FIXTURES:
            raise ValueError(f"a contest this large cannot be extended {len(self.earlier):,} times")

    @cached_property
    def games_per_round(self) -> int:
        return len(self.stages[-1].fixtures(self.gauntlet))

    @property
    def game_count(self) -> int:
        """Of the games that count. Where an entry was replaced, their numbers run higher."""
        return self.rounds * self.games_per_round

    def pairing(self, number: int) -> Pairing:
        """The game with this number, counted from 1. It may be one of a replaced entry."""
        block = self._block_of(number)
        rounds_before, index = divmod(number - block.start, len(block.fixtures))
        return Pairing(number, block.rounds[rounds_before], *block.fixtures[index])

    def counts(self, pairing: Pairing) -> bool:
        """Whether neither player has been replaced since."""
        return self._block_of(pairing.number).counts((pairing.size, pairing.first, pairing.second))

    def schedule(self) -> Iterator[Pairing]:
        """The games that count, by number."""
        for block in self._blocks:
            counted = [each for each in enumerate(block.fixtures) if block.counts(each[1])]
            for rounds_before, round in enumerate(block.rounds if counted else ()):
                start = block.start + rounds_before * len(block.fixtures)
                yield from (Pairing(start + index, round, *fixture) for index, fixture in counted)

    def _block_of(self, number: int) -> Block:
        if not 1 <= number < self._blocks[-1].stop:
            raise ValueError(f"the schedule has no game {number}")
        return self._blocks[bisect.bisect(self._blocks, number, key=lambda block: block.start) - 1]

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
            earlier=tuple(map(_stage_from_json, typed(data.get("earlier", []), list))),
            swap=typed(data.get("swap", False), bool),
        )
        if contest.revision > REVISION:
            raise ValueError(f"revision {contest.revision} is from a newer release of challenge")
        if contest.sprt and len(contest.entries) != 2:
            raise ValueError(f"an SPRT compares two entries, not {len(contest.entries)}")
        contest.check_length()
        if contest.game_count < 1 or len(set(contest.names)) < len(contest.names):
            raise ValueError("a contest needs a round, a size and two entries with different names")
        for before, after in itertools.pairwise(contest.stages):
            if not before.leads_to(after, contest.gauntlet):
                raise ValueError("an earlier stage of the contest is not a part of the next")
        if contest.game not in GAMES:
            raise ValueError(f"this release has no game {contest.game!r:.40}")
        if contest.swap and not GAMES[contest.game].conventions.swaps:
            raise ValueError(f"{contest.game} has no swap rule")
        for size in contest.sizes:
            if GAMES[contest.game].board_size(size) != size:
                raise ValueError(f"the size {size} is not written in full")
        return contest


def _stage_from_json(data: dict[str, Any]) -> Stage:
    entries, replaced = (
        tuple(typed(name, str) for name in typed(data[key], list))
        for key in ("entries", "replaced")
    )
    sizes = tuple(map(numbers_from_json, typed(data["sizes"], list)))
    return Stage(entries, sizes, typed(data["rounds"], int), replaced)


def numbers_from_json(value: object) -> int | tuple[int, ...]:
    """A size or a move: a number, or a list of them."""
    if isinstance(value, list):
        return tuple(typed(each, int) for each in value)
    return typed(value, int)


def moves_from_json(moves: object) -> tuple[AnyMove, ...]:
    return tuple(map(numbers_from_json, typed(moves, list)))
