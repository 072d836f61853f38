"""The scoreboard takes games in any order, and decides when a contest is over.

Every decision is made in the order of the schedule, so none depends on which game ended first.
"""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from challenge.arena._results.contest import Contest
from challenge.arena._results.game_result import GameResult, repeat_key
from challenge.arena._results.stopping import stopping_rule


class Scoreboard:
    def __init__(self, contest: Contest, games: Iterable[GameResult] = ()) -> None:
        self.contest = contest
        self.ending: str | None = None
        """complete, H0, H1 or repeats; None while there is more to play."""
        self.rule = stopping_rule(contest)
        self._games: dict[int, GameResult] = {}
        self._counted = 0
        self._schedule = (pairing.number for pairing in contest.schedule())
        self._due = next(self._schedule)
        for game in games:
            self.add(game)

    def __contains__(self, number: int) -> bool:
        return number in self._games

    def __len__(self) -> int:
        return self._counted if self.ending else len(self._games)

    def add(self, game: GameResult) -> None:
        pairing = self.contest.pairing(game.number)
        if (game.size, *game.players) != (pairing.size, pairing.first, pairing.second):
            raise ValueError(f"game {game.number} is not the one in the schedule")
        if game.number in self:
            raise ValueError(f"game {game.number} is there twice")
        if self.contest.counts(pairing):
            self._games[game.number] = game
        while not self.ending and self._due in self:
            self._count(self._games[self._due])
            self._due = next(self._schedule, 0)

    def games(self) -> tuple[GameResult, ...]:
        """The games that count, in order, with repeats flagged."""
        earliest: dict[Hashable, int] = {}
        return tuple(
            replace(game, repeat=earliest.setdefault(repeat_key(game), number) != number)
            for number, game in sorted(self._games.items())[: len(self)]
        )

    def _count(self, game: GameResult) -> None:
        self._counted += 1
        self.ending = self.rule.add(game) if self.rule else None
        if not self.ending and self._counted == self.contest.game_count:
            self.ending = "complete"
