"""Matches between two entries, summed up with 95% confidence intervals."""

import math
import os
import statistics
import time
from dataclasses import dataclass

from challenge import arena
from tests.support import ROOT, ask, new_storage

SPARRING = ROOT / "bench" / "sparring"
Z = 1.96


def scaled(games):
    """An even number of them, by the share that GAMES_SHARE gives."""
    return 2 * max(round(games * float(os.environ.get("GAMES_SHARE", "1")) / 2), 1)


def wilson(points, games):
    middle = (points + Z * Z / 2) / (games + Z * Z)
    spread = Z * math.sqrt(points * (games - points) / games + Z * Z / 4) / (games + Z * Z)
    return f"{points:g} of {games} ({middle - spread:.1%} to {middle + spread:.1%})"


def mean_and_error(values):
    """The half-width follows Student's t, by an approximation good to 2% from five values up."""
    t = Z + 2.4 / (len(values) - 1) + 3.3 / (len(values) - 1) ** 2
    return statistics.mean(values), t * statistics.stdev(values) / math.sqrt(len(values))


@dataclass
class Match:
    """Each list has a value for each game, as the first entry sees it."""

    games: tuple

    @property
    def sides(self):
        return [game.players.index("ours") for game in self.games]

    @property
    def points(self):
        pairs = zip(self.games, self.sides, strict=True)
        return sum(0.5 if game.winner is None else game.winner == side for game, side in pairs)

    @property
    def share(self):
        return self.points / len(self.games)

    @property
    def time_share(self):
        """Our CPU time over the rival's."""
        own = sum(self.own("seconds"))
        return own / (sum(sum(game.seconds) for game in self.games) - own)

    def own(self, field):
        pairs = zip(self.games, self.sides, strict=True)
        return [getattr(game, field)[side] for game, side in pairs]

    def __str__(self):
        seconds = statistics.mean(self.own("seconds"))
        rivals = statistics.mean(sum(game.seconds) for game in self.games) - seconds
        score = wilson(self.points, len(self.games))
        distinct = len({(game.players, game.moves) for game in self.games})
        if forfeits := sum(bool(game.forfeit) for game in self.games):
            score += f", {forfeits} by forfeit"
        return f"{score}, {distinct} distinct, {seconds:.2f} s a game to the rival's {rivals:.2f}"


def play_match(game, entry, rival, size, games, opening_plies=0, may_forfeit=False, **options):
    """Half the games with each colour, on one core, under the referee. Only a rival may forfeit."""
    entries = [f"ours={entry}", f"rival={rival}"]
    schedule = {"sizes": [size], "rounds": games // 2, "opening_plies": opening_plies}
    result = arena.tournament(game, entries, jobs=1, **schedule, **options)
    match = Match(result.games)
    for played, side in zip(match.games, match.sides, strict=True):
        assert not played.forfeit or (may_forfeit and played.winner == side)
    return match


def play_here(game, size, new_ours, new_rival, games):
    """A match of players that only this process has. Ours moves first in the even games.

    `new_ours(number)` and `new_rival(number)` each give a function from a board to its move.
    """
    results = []
    for number in range(games):
        order = -1 if number % 2 else 1
        players = (new_ours(number), new_rival(number))[::order]
        board, seconds = game.new_board(size), [0.0, 0.0]
        while not board.is_over():
            side, started = board.turn, time.process_time()
            board.push(players[side](board))
            seconds[side] += time.process_time() - started
        first, second = ("ours", "rival")[::order]
        results.append(
            arena.GameResult(
                size=board.size,
                first=first,
                second=second,
                moves=tuple(board.moves),
                winner=board.winner(),
                seconds=tuple(seconds),
                scores=game.scores(board, seconds, None),
            )
        )
    return Match(tuple(results))


def engine(game):
    """For `play_here`: the game's prototype at its default effort."""

    def new_player(seed):
        storage = new_storage(seed=seed)
        return lambda board: game.move_from(ask(game, game.entries["engine"], board, storage)[1:])

    return new_player
