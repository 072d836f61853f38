"""Contests between entries: the referee, the schedules and their results."""

from challenge.arena._errors import EntryError
from challenge.arena._folder import load
from challenge.arena._game_result import GameResult
from challenge.arena._league import Contestant, award_bonus, rank_contestants
from challenge.arena._report import write_report
from challenge.arena._results import Standing, Tally, TournamentResult
from challenge.arena._sprt import Sprt
from challenge.arena._tournament import play_game, tournament

__all__ = [
    "Contestant",
    "EntryError",
    "GameResult",
    "Sprt",
    "Standing",
    "Tally",
    "TournamentResult",
    "award_bonus",
    "load",
    "play_game",
    "rank_contestants",
    "tournament",
    "write_report",
]
