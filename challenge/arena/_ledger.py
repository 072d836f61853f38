"""Takes games in any order, and decides when a contest is over.

Every decision is made in the order of the schedule, so none depends on which game ended first.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace

from challenge.arena._contest import Contest
from challenge.arena._game_result import GameResult

# An SPRT learns nothing from repeated games, so it gives up after this many rounds of them.
STALE_ROUNDS = 10


class Ledger:
    def __init__(self, contest: Contest, games: Iterable[GameResult] = ()) -> None:
        self.contest = contest
        self.ending: str | None = None
        """complete, H0, H1 or repeats; None while there is more to play."""
        self.llr = 0.0
        self._games: dict[int, GameResult] = {}
        self._counted = 0
        self._last_new = 0
        self._seen: set[Hashable] = set()
        self._outcomes: Counter[str | None] = Counter()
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
        self._games[game.number] = game
        while not self.ending and self._counted + 1 in self:
            self._counted += 1
            self._count(self._games[self._counted])

    def games(self) -> tuple[GameResult, ...]:
        """The games that count, in order, with repeats flagged."""
        earliest: dict[Hashable, int] = {}
        return tuple(
            replace(game, repeat=earliest.setdefault(_course(game), number) != number)
            for number, game in sorted(self._games.items())[: len(self)]
        )

    def _count(self, game: GameResult) -> None:
        sprt = self.contest.sprt
        if sprt and _course(game) not in self._seen:
            self._seen.add(_course(game))
            self._last_new = game.number
            self._outcomes[None if game.winner is None else game.players[game.winner]] += 1
        # Only after both colours, as the first move is worth much.
        if sprt and game.number % 2 == 0:
            one, other = self.contest.names
            self.llr = sprt.llr(self._outcomes[one], self._outcomes[None], self._outcomes[other])
            lower, upper = sprt.bounds
            if not lower < self.llr < upper:
                self.ending = "H1" if self.llr >= upper else "H0"
            elif game.number - self._last_new >= STALE_ROUNDS * self.contest.games_per_round:
                self.ending = "repeats"
        if not self.ending and game.number == self.contest.game_count:
            self.ending = "complete"


def _course(game: GameResult) -> Hashable:
    return game.size, game.players, game.moves, game.winner
