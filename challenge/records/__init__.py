"""Game records: SGF for every game, and transcripts, OBF and GGF for Othello."""

from challenge.records._files import load, save

__all__ = ["load", "save"]
