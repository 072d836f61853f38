"""Entries that are files. For each game a host program loads one and calls it.

The referee sends a line: how many numbers a move has, then the prototype's own numbers.
The host answers with one of:

    ready                               once, when the entry is loaded
    move INSIDE OUTSIDE LEGAL MOVE...   with its thread's nanoseconds in and out of the entry so far
    overrun before|after                the entry wrote outside its storage
    fault WORDS                         it did something else that loses the game
"""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from typing import Any

from challenge._core.board.protocol import BaseBoard
from challenge._core.types import AnyMove
from challenge.arena._entries import prototype
from challenge.arena._entries.cache import new_folder
from challenge.arena._entries.entry import FileEntry
from challenge.arena._errors import Crash, Forfeit
from challenge.arena._referee.players.foreign import ForeignPlayer, quoted
from challenge.arena._referee.players.host_command import (
    SANITIZER_STATUS,
    host_command,
    host_variables,
)
from challenge.arena._referee.players.player import PlayerConfig, accepted, last_move
from challenge.arena._referee.players.relay import Channel, relay

_NATIVE = "c", "c32", "pascal", "library"
_C32_HINT = "; if it was written for 4-byte longs and pointers, enter it as c32:{}"


def request_format(config: PlayerConfig) -> bytes:
    """The line of a call, with %d for each number of the opponent's move and for newGame."""
    game = config.game
    blank: Any = "%d"
    length = len(game.move_numbers(game.no_move))
    last = game.move_from([blank] * length)
    values = prototype.arguments(game, config.size, last, config.storage, blank, config.side)
    numbers = [length, *(value for value in values if type(value) is not range)]
    return b" ".join(b"%d" if number is blank else b"%d" % number for number in numbers) + b"\n"


class HostedPlayer(ForeignPlayer):
    def __init__(self, entry: FileEntry, config: PlayerConfig) -> None:
        self._sources = sources = entry.sources
        self._scratch = new_folder("game-") if sources.is_folder else None
        self._copy = copy = self._scratch and self._scratch / sources.root.name
        try:
            if copy:
                sources.write(copy)
            variables = host_variables(entry, config, copy)
            # The loader and the sanitizers read their variables only when a program starts.
            forks = entry.language in _NATIVE and variables.keys() <= {"CHALLENGE_FOLDER"}
            super().__init__(config, host_command(entry, config, copy), variables, forks)
        except BaseException:
            self._remove_copy()
            raise
        given = sources.root if sources.is_folder else sources.origin
        is_64_bit_c = entry.language == "c" and sys.maxsize > 2**32
        self._crash_hint = _C32_HINT.format(given.name) if is_64_bit_c else ""
        self._request = request_format(config)
        length = len(config.game.move_numbers(config.game.no_move))
        self._channel = Channel(self._program.pipes, self._request, length, config.time_limit)

    def get_ready(self) -> None:
        while (line := self._reply()) != b"ready":
            self._program.keep_output(line + b"\n")
        self._program.start_clock()

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove:
        game = self._config.game
        last, new_game = last_move(game, moves)
        numbers = game.move_numbers(last)
        if (received := self._channel.received) is None:
            self._program.send(self._request % (*numbers, new_game))
        else:
            self._program.take_over(received)
            self._channel.received = None
        line = self._reply()
        try:
            inside, outside, legal, *move = map(int, line.removeprefix(b"move ").split())
            if len(move) != len(numbers):
                raise ValueError
            self._channel.inside, self._channel.outside = inside, outside
        except (ValueError, OverflowError):
            raise Forfeit(f"gave a malformed answer: {quoted(line)}") from None
        self._program.overhead = outside / 1e9
        return accepted(game, legal, *move)

    def relay_with(self, second: HostedPlayer, board: BaseBoard, moves: list[AnyMove]) -> None:
        """As the first player, go on with the game for as long as it needs no attention."""
        deadline = min(self._program.quiet_until, second._program.quiet_until)
        relay(board, moves, self._channel, second._channel, deadline)
        for player in (self, second):
            player._program.overhead = player._channel.outside / 1e9

    def seconds(self) -> float:
        # The view from outside has all threads and children, but blurs a few microseconds.
        return max(self._channel.inside / 1e9, self._program.seconds())

    def close(self) -> str:
        try:
            output = super().close()
        finally:
            self._remove_copy()
        return output.replace(str(self._copy), str(self._sources.root)) if self._copy else output

    def _reply(self) -> bytes:
        try:
            line = self._program.receive()
        except Crash as crash:
            raise Crash(f"{crash}{self._crash_hint}") from None
        except Forfeit as forfeit:
            if self._config.debug:
                if str(forfeit) == f"exited with status {SANITIZER_STATUS}":
                    raise Crash("crashed") from None
                self._program.abort()  # so that it prints where it is
            raise
        if line.startswith(b"overrun"):
            end = "the start" if line.endswith(b"before") else "the end"
            raise Forfeit(f"wrote past {end} of its storage{self._crash_hint}")
        if line.startswith(b"fault "):
            raise Forfeit(quoted(line.removeprefix(b"fault ")))
        return line

    def _remove_copy(self) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
