"""Game records: SGF, and the formats that each game's players and programs have."""

from challenge.records._files import save
from challenge.records._reading import GameRecord, load, read

__all__ = ["GameRecord", "load", "read", "save"]
