"""What a tournament comes to: standings, a crosstable, and their JSON."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from challenge._core.types import Side, Size
from challenge._games import GAMES
from challenge.arena._ratings.elo import rate
from challenge.arena._results.contest import STAGED_FORMAT, Contest
from challenge.arena._results.game_result import GameResult, game_from_json, half_points
from challenge.arena._results.scoreboard import Scoreboard
from challenge.arena._results.stopping import STALE_ROUNDS
from challenge.arena._stored import check_format, reading, typed

_GameAndSide = tuple[GameResult, Side]


@dataclass(frozen=True, kw_only=True)
class Tally:
    """An entry's totals over some games.

    Args:
        score: by the game's formula, which also charges for time.
        wins, losses, draws, forfeits: numbers of games. Forfeits are among the losses.
        seconds: its CPU time.
    """

    __module__ = "challenge.arena"

    score: float
    wins: int
    losses: int
    draws: int
    forfeits: int
    seconds: float

    @property
    def games(self) -> int:
        """How many games these are."""
        return self.wins + self.losses + self.draws


@dataclass(frozen=True, kw_only=True)
class Standing(Tally):
    """An entry's line in the standings: the Tally of all its games, and more.

    Args:
        entry: its name.
        elo, elo_interval: its rating against the mean of the field, and the 95% confidence
            interval. Both are None until it has played.
        repeats: how many of its games repeated an earlier one. They count like any other.
    """

    __module__ = "challenge.arena"

    entry: str
    elo: float | None
    elo_interval: tuple[float, float] | None
    repeats: int


class TournamentResult:
    """A contest and its games. `tournament` and `load` make these.

    Attributes:
        game, entries, sizes: what was played, by whom, and on which boards.
        games: a GameResult for each game, in the order of the schedule.
        started: when the contest began, in ISO 8601.
        ending: complete or unfinished; or, when an SPRT stopped early, H0, H1 or repeats.
    """

    __module__ = "challenge.arena"

    def __init__(self, _scoreboard: Scoreboard, _started: str, /) -> None:
        self._contest = contest = _scoreboard.contest
        self._llr = _scoreboard.rule.llr if _scoreboard.rule else 0.0
        self._pentanomial = tuple(_scoreboard.rule.pentanomial if _scoreboard.rule else ())
        self.game: str = contest.game
        self.entries: tuple[str, ...] = contest.names
        self.sizes: tuple[Size, ...] = contest.sizes
        self.games: tuple[GameResult, ...] = _scoreboard.games()
        self.started: str = _started
        self.ending: str = _scoreboard.ending or "unfinished"

    @property
    def distinct_games(self) -> int:
        """How many of the games repeat no earlier one."""
        return sum(not game.repeat for game in self.games)

    @cached_property
    def places(self) -> dict[str, int]:
        """Each entry's place, from 1. Equals share the better one."""
        first: dict[tuple[float, ...], int] = {}
        return {
            standing.entry: first.setdefault(self._sort_key(standing), place)
            for place, standing in enumerate(self.standings, 1)
        }

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Best first: by score, but in a gauntlet by Elo."""
        ratings = rate(self.entries, self._pairs())
        standings = []
        for entry, played in self._played_by.items():
            elo, margin = ratings.get(entry, (None, 0.0))
            standings.append(
                Standing(
                    entry=entry,
                    elo=elo,
                    elo_interval=None if elo is None else (elo - margin, elo + margin),
                    repeats=sum(game.repeat for game, _ in played),
                    **asdict(_tally(played)),
                )
            )
        return tuple(sorted(standings, key=self._sort_key, reverse=True))

    def tally(
        self, entry: str, *, against: str | None = None, size: Size | str | None = None
    ) -> Tally:
        """An entry's totals, or just those against one opponent or on one size."""
        for name in (entry, against):
            if name is not None and name not in self.entries:
                raise ValueError(f"{name!r} is not among the entries: {', '.join(self.entries)}")
        if size is not None:
            with suppress(ValueError):  # A size that the game does not have has no games.
                size = GAMES[self.game].entry_size(size)
        return _tally(
            (game, side)
            for game, side in self._played_by[entry]
            if against in (None, game.players[1 - side]) and size in (None, game.size)
        )

    def crosstable(self) -> dict[str, dict[str, Tally]]:
        """`[entry][opponent]`, in the order of the standings, for each pair that has met."""
        order = [standing.entry for standing in self.standings]
        table = {}
        for entry in order:
            met: dict[str, list[_GameAndSide]] = {opponent: [] for opponent in order}
            for game, side in self._played_by[entry]:
                met[game.players[1 - side]].append((game, side))
            table[entry] = {opponent: _tally(played) for opponent, played in met.items() if played}
        return table

    @property
    def reason(self) -> str:
        """Why the contest ended, as a sentence."""
        contest, played = self._contest, len(self.games)
        if self.ending == "unfinished":
            return f"The contest is unfinished: {played} of {contest.game_count} games are played."
        if contest.sprt is None:
            schedule = "gauntlet" if contest.gauntlet else "round robin"
            return f"The {schedule} is complete: all {played} games are played."
        lead = f"{self.entries[0]} leads {self.entries[1]} by"
        elo0, elo1 = contest.sprt.elo0, contest.sprt.elo1
        verdict = {
            "H0": f"accepted H0, that {lead} {elo0:g} Elo rather than {elo1:g}",
            "H1": f"accepted H1, that {lead} {elo1:g} Elo rather than {elo0:g}",
            "repeats": f"is undecided, as {STALE_ROUNDS} rounds in a row only repeated games"
            if contest.revision > 1
            else "is undecided, as it stopped on account of repeated games",
            "complete": "is undecided, as the rounds ran out",
        }[self.ending]
        lower, upper = contest.sprt.bounds
        return (
            f"After {played} games the SPRT {verdict} "
            f"(LLR {self._llr:.2f}, bounds {lower:.2f} and {upper:.2f})."
        )

    def to_json(self) -> dict[str, Any]:
        """What `challenge tournament --json` prints, as plain lists and dicts."""
        sprt = self._contest.sprt
        return {
            "format": self._contest.format,
            "game": self.game,
            "standings": [
                {"entry": standing.entry}
                | asdict(standing)
                | {"elo_interval": standing.elo_interval and list(standing.elo_interval)}
                for standing in self.standings
            ],
            "games": [game.to_json() for game in self.games],
            "distinct_games": self.distinct_games,
            "ending": self.ending,
            "reason": self.reason,
            "sprt": sprt
            and {
                "llr": self._llr,
                "bounds": list(sprt.bounds),
                "pentanomial": list(self._pentanomial),
            },
            "started": self.started,
            "contest": self._contest.to_json(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> TournamentResult:
        """The reverse of `to_json`. Raises ValueError if the data is damaged or too new."""
        with reading("not a tournament's results"):
            check_format(data, STAGED_FORMAT)
            scoreboard = Scoreboard(
                Contest.from_json(data["contest"]), map(game_from_json, data["games"])
            )
            return cls(scoreboard, typed(data["started"], str))

    def __reduce__(self) -> tuple[Any, ...]:
        # The JSON is versioned, so a pickle outlives changes to the classes.
        return type(self).from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<TournamentResult: {self.game}, {len(self.games)} games, {self.ending}>"

    @property
    def _replacements(self) -> str:
        """A sentence on the entries that were resubmitted, if any were."""
        names = dict.fromkeys(name for stage in self._contest.earlier for name in stage.replaced)
        return f"Resubmitted, so that only the latest games count: {', '.join(names)}." * bool(
            names
        )

    @property
    def _order(self) -> str:
        """What the standings go by, in words."""
        if self._contest.gauntlet and len(self.entries) > 2:
            return "Elo"
        return "score per game" if self.ending == "unfinished" else "score"

    def _sort_key(self, standing: Standing) -> tuple[float, ...]:
        """Totals compare only between entries that have played the same schedule."""
        if self._order == "score":
            return (standing.score,)
        if not standing.games:
            return (-math.inf,)
        if self._order == "score per game":
            return (standing.score / standing.games,)
        # Equal ratings are told apart by the lead in score over the first entry.
        played = [] if standing.entry == self.entries[0] else self._played_by[standing.entry]
        lead = math.fsum(game.scores[side] - game.scores[1 - side] for game, side in played)
        return round(standing.elo or 0.0, 4), lead / standing.games

    def _pairs(self) -> Iterator[tuple[str, str, list[float]]]:
        for _, pair in itertools.groupby(self.games, lambda game: (game.number - 1) // 2):
            games = list(pair)
            one, other = games[0].players
            yield one, other, [half_points(game, one) / 2 for game in games]

    @cached_property
    def _played_by(self) -> dict[str, list[_GameAndSide]]:
        played: dict[str, list[_GameAndSide]] = {entry: [] for entry in self.entries}
        for game in self.games:
            for side in Side:
                played[game.players[side]].append((game, side))
        return played


def _tally(played: Iterable[_GameAndSide]) -> Tally:
    played = list(played)
    lost = [game for game, side in played if game.winner == side.opponent]
    return Tally(
        score=math.fsum(game.scores[side] for game, side in played),
        wins=sum(game.winner == side for game, side in played),
        losses=len(lost),
        draws=sum(game.winner is None for game, _ in played),
        forfeits=sum(game.forfeit is not None for game in lost),
        seconds=math.fsum(game.seconds[side] for game, side in played),
    )
