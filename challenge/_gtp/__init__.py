"""A server for the Go Text Protocol, version 2."""

from challenge._gtp.commands import Server
from challenge._gtp.protocol import serve

__all__ = ["Server", "serve"]
