"""A person against the engine, in the terminal."""

from challenge._play.match import PERSON, Match

__all__ = ["PERSON", "Match"]
