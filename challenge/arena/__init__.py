"""Contests between entries: the referee, the schedules and their results."""

from challenge.arena._folder import load
from challenge.arena._game_result import GameResult
from challenge.arena._results import Standing, Tally, TournamentResult
from challenge.arena._sprt import Sprt

__all__ = ["GameResult", "Sprt", "Standing", "Tally", "TournamentResult", "load"]
