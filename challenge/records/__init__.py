"""Game records: SGF for every game, lists of moves for Othello and Connect Four, OBF and GGF."""

from challenge.records._files import load, save

__all__ = ["load", "save"]
