"""The stopping rule of a match: a GSPRT on the pentanomial model, applied after each pair."""

from collections import Counter
from collections.abc import Hashable

from challenge.arena._ratings.sprt import Sprt
from challenge.arena._results.contest import Contest
from challenge.arena._results.game_result import GameResult, half_points, repeat_key

# Entries that use no chance only play their games again, so the test gives up after this many.
STALE_ROUNDS = 10


class StoppingRule:
    """The pentanomial test. It is given the games in the order of the schedule."""

    def __init__(self, contest: Contest, sprt: Sprt) -> None:
        self.llr = 0.0
        self.pentanomial = [0] * 5
        self._contest = contest
        self._sprt = sprt
        self._played = 0
        self._pair = 0  # the first entry's half points so far in this pair
        self._latest: dict[Hashable, Hashable] = {}  # the last game from each start
        self._last_new_start = self._last_variation = 0

    def add(self, game: GameResult) -> str | None:
        """H0, H1 or repeats, if the match ends with this game."""
        self._played += 1
        self._note(game)
        self._pair += half_points(game, self._contest.names[0])
        if self._played % 2:
            return None
        self.pentanomial[self._pair] += 1
        self._pair = 0
        self.llr = self._sprt.llr_pairs(self.pentanomial)
        return self._ending(self._played) if self._played >= self._contest.carried_over else None

    def _note(self, game: GameResult) -> None:
        start = game.size, game.players, game.moves[: game.opening_plies]
        if start not in self._latest:
            self._last_new_start = self._played
        elif self._latest[start] != repeat_key(game):
            self._last_variation = self._played
        self._latest[start] = repeat_key(game)

    def _ending(self, played: int) -> str | None:
        # A few games that recur at random are evidence. Once there has been variation, only a
        # far longer run without it shows that there will be no more.
        is_stale = (
            self._is_long_since(self._last_new_start, played)
            and played > STALE_ROUNDS * self._last_variation
        )
        return self._verdict(self.llr) or ("repeats" if is_stale else None)

    def _is_long_since(self, number: int, played: int) -> bool:
        return played - number >= STALE_ROUNDS * self._contest.games_per_round

    def _verdict(self, llr: float) -> str | None:
        lower, upper = self._sprt.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else None


class FirstRevisionRule(StoppingRule):
    """Reads a stored match of revision 1, which counted single games and left out repeats.

    The match ends where it did, so that it keeps its games. Its verdict stands if it also
    follows with the repeats counted. Otherwise the pairs decide, or leave it undecided.
    """

    def __init__(self, contest: Contest, sprt: Sprt) -> None:
        super().__init__(contest, sprt)
        self._seen: set[Hashable] = set()
        self._last_new = 0
        self._distinct: Counter[int] = Counter()  # games by the first entry's half points
        self._all: Counter[int] = Counter()

    def _note(self, game: GameResult) -> None:
        points = half_points(game, self._contest.names[0])
        self._all[points] += 1
        if repeat_key(game) not in self._seen:
            self._seen.add(repeat_key(game))
            self._last_new = self._played
            self._distinct[points] += 1

    def _ending(self, played: int) -> str | None:
        stored, full = (self._sprt.llr(n[2], n[1], n[0]) for n in (self._distinct, self._all))
        verdict = self._verdict(stored)
        if verdict and verdict == self._verdict(full):
            self.llr = full
            return verdict
        if verdict or self._is_long_since(self._last_new, played):
            return self._verdict(self.llr) or "repeats"
        return self._verdict(self.llr) if played == self._contest.game_count else None


def stopping_rule(contest: Contest) -> StoppingRule | None:
    rule = FirstRevisionRule if contest.revision == 1 else StoppingRule
    return rule(contest, contest.sprt) if contest.sprt else None
