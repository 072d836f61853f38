"""The schedule of a double round robin or a gauntlet, which may have grown in stages.

Each stage numbers the games that it adds after those of the stages before. So a game keeps its
number for ever, and the log of games is only ever appended to.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from challenge._core.types import Size

Fixture = tuple[Size, str, str]
"""A game of a round: the size, the first player and the second."""


@dataclass(frozen=True)
class Stage:
    """How far a contest reached, before it was extended."""

    entries: tuple[str, ...]
    sizes: tuple[Size, ...]
    rounds: int
    replaced: tuple[str, ...] = ()
    """The entries that were resubmitted at its end. Their games up to then no longer count."""

    def leads_to(self, later: Stage, gauntlet: bool) -> bool:
        """Whether each of its games is a game of the later stage too, and is there just once."""
        entries, sizes = set(self.entries), set(self.sizes)
        return (
            set(self.replaced) <= entries <= set(later.entries)
            and sizes <= set(later.sizes)
            and (len(entries), len(sizes)) == (len(self.entries), len(self.sizes))
            and 1 <= self.rounds <= later.rounds
            and (not gauntlet or self.entries[:1] == later.entries[:1])
        )

    def fixtures(self, gauntlet: bool) -> list[Fixture]:
        """A round's games, in pairs with the colours swapped."""
        pairs = list(itertools.combinations(self.entries, 2))
        if gauntlet:
            pairs = pairs[: len(self.entries) - 1]
        return [
            game
            for size in self.sizes
            for one, other in pairs
            for game in ((size, one, other), (size, other, one))
        ]


@dataclass(frozen=True)
class Block:
    """Games with consecutive numbers: the same fixtures in each of some rounds."""

    start: int
    """The number of its first game."""
    rounds: range
    fixtures: list[Fixture]
    replaced: frozenset[str]
    """The entries that have been resubmitted since."""

    @property
    def stop(self) -> int:
        return self.start + (self.rounds.stop - self.rounds.start) * len(self.fixtures)

    def counts(self, fixture: Fixture) -> bool:
        return self.replaced.isdisjoint(fixture[1:])


def blocks(stages: Sequence[Stage], gauntlet: bool) -> list[Block]:
    """A stage first fills the gaps in the rounds that there were, and then adds whole rounds."""
    found: list[Block] = []
    rounds, played = 0, set[Fixture]()
    replaced = [frozenset[str]()]
    for stage in reversed(stages):
        replaced.append(replaced[-1].union(stage.replaced))
    for stage in stages:
        fixtures, replaced_since = stage.fixtures(gauntlet), replaced.pop()
        for span, games in (
            (range(1, rounds + 1), [each for each in fixtures if each not in played]),
            (range(rounds + 1, stage.rounds + 1), fixtures),
        ):
            if span and games:
                found.append(Block(found[-1].stop if found else 1, span, games, replaced_since))
        gone = set(stage.replaced)
        rounds, played = stage.rounds, {each for each in fixtures if gone.isdisjoint(each[1:])}
    return found
