"""The engine's side of the NBoard protocol, version 2, which Othello's programs speak.

Chris Welty, "NBoard Protocol", which comes with NTest as instructions/Protocol.htm.
"""

from challenge._nboard.protocol import serve
from challenge._nboard.server import Server

__all__ = ["Server", "serve"]
