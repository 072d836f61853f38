"""Contests between entries. Each folder imports only those below it in this list:

_referee/   plans a contest, and plays its games: the players, and their processes
_report/    the HTML page, and CSV
_results/   terms, games, standings, the results folder, and the ranking over many contests
_entries/   what an entry is, and how it is built
_ratings/   Elo and the SPRT
"""

from challenge.arena._entries.entry import Agent
from challenge.arena._errors import EntryError
from challenge.arena._ratings.sprt import Sprt
from challenge.arena._report.page import write_report
from challenge.arena._results.folder import load
from challenge.arena._results.game_result import GameResult
from challenge.arena._results.league import Contestant, award_bonus, rank_contestants
from challenge.arena._results.tournament_result import Standing, Tally, TournamentResult
from challenge.arena._tournament import play_game, tournament

__all__ = [
    "Agent",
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
