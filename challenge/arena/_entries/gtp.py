"""Engines that speak the Go Text Protocol."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from challenge._core.sizes import size_numbers, size_text
from challenge._core.types import PASS, AnyMove
from challenge.arena._entries.foreign import ForeignPlayer, quoted
from challenge.arena._entries.player import Entry, Player, Seat
from challenge.arena._errors import EntryError, Forfeit

_COLOURS = "black", "white"
_GAME_FOLDERS = "/usr/games", "/usr/local/games"
_SCRIPT_SUFFIXES = {".jar", ".js", ".lua", ".pl", ".py", ".rb", ".sh"}
_QUIT_SECONDS = 0.2
_RESPONSE = re.compile(rb"([=?])\d*(?![=?])(.*)", re.DOTALL)
# Up to the first semicolon that a shell would not take for quoted.
_COMMAND_LINE = re.compile(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^;])*""", re.DOTALL)


@dataclass(frozen=True)
class GtpEntry(Entry):
    command: tuple[str, ...]
    setup: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> GtpEntry:
        """`COMMAND`, or `COMMAND; SET-UP; SET-UP`."""
        match = _COMMAND_LINE.match(text)
        assert match
        try:
            command = shlex.split(match[0])
        except ValueError as error:
            raise EntryError(f"gtp:{text}: {str(error).lower()}") from None
        if not command:
            raise EntryError("gtp: needs the command that starts the engine")
        setup = (line.strip() for line in re.split(r"[;\n]", text[match.end() :]))
        return cls(tuple(command), tuple(filter(None, setup)))

    @property
    def identity(self) -> object:
        # Other files on the command line may be logs, which change without changing the engine.
        scripts = [Path(word) for word in self.command if Path(word).suffix in _SCRIPT_SUFFIXES]
        files = [Path(self._program()), *filter(os.path.isfile, scripts)]
        contents = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
        return self.command, self.setup, contents

    def sit(self, seat: Seat) -> Player:
        def filled(text: str) -> str:
            return text.replace("{seed}", str(seat.seed)).replace("{size}", size_text(seat.size))

        command = [self._program(), *map(filled, self.command[1:])]
        return _GtpPlayer(seat, command, [filled(line) for line in self.setup])

    def _program(self) -> str:
        folders = os.pathsep.join([*os.get_exec_path(), *_GAME_FOLDERS])
        program = shutil.which(os.path.expanduser(self.command[0]), path=folders)  # noqa: PTH111
        if program is None:
            raise EntryError(f"gtp: {self.command[0]} is not found, or is not a program")
        return program


class _GtpPlayer(ForeignPlayer):
    def __init__(self, seat: Seat, command: list[str], setup: list[str]) -> None:
        super().__init__(seat, command)
        self._setup = setup
        self._moves_known = 0
        self._is_listening = False

    def get_ready(self) -> None:
        game = self._seat.game
        board = game.new_board(self._seat.size)
        rows, cols = board.shape
        numbers = " ".join(map(str, size_numbers(board.size)))
        accepted, answer = self._ask(f"boardsize {numbers}")
        if not accepted and not self._ask(f"boardsize {cols} {rows}")[0]:
            raise Forfeit(f"refused size {size_text(board.size)}: {answer}")
        options = [f"{name} {value:g}" for name, value in game.options_of(board).items()]
        for command in ("clear_board", *options, *self._setup):
            accepted, answer = self._ask(command)
            if not accepted:
                raise Forfeit(f"refused `{command}`: {answer}")
        self._program.start_clock()

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove | None:
        notation, size = self._seat.game.notation, self._seat.size
        for ply in range(self._moves_known, len(moves)):
            command = f"play {_COLOURS[ply % 2]} {notation.format_move(moves[ply], size)}"
            accepted, answer = self._ask(command)
            # Some engines make a forced pass by themselves, and then refuse to hear of it.
            if not accepted and moves[ply] != PASS:
                raise Forfeit(f"called a legal move illegal: `{command}` got {answer!r}")
        self._moves_known = len(moves) + 1
        accepted, answer = self._ask(f"genmove {_COLOURS[self._seat.side]}")
        if not accepted:
            if self._must_pass(moves):
                return PASS
            raise Forfeit(f"refused to move: {answer}")
        if answer.lower() == "resign":
            return None
        try:
            return notation.parse_move(answer, size)
        except ValueError as error:
            raise Forfeit(f"gave a malformed answer: {error}") from None

    def close(self) -> str:
        if self._is_listening:
            self._program.send("quit")
            self._program.close(_QUIT_SECONDS)
        return super().close()

    def _must_pass(self, moves: Sequence[AnyMove]) -> bool:
        board = self._seat.game.new_board(self._seat.size)
        for move in moves:
            board.push(move)
        return board.legal_moves() == [PASS]

    def _ask(self, command: str) -> tuple[bool, str]:
        """Whether the engine accepted the command, and the first line of what it said."""
        self._is_listening = False
        self._program.send(command)
        # A response's later lines, and any banner or debugging, are kept as output.
        while not (response := _RESPONSE.fullmatch(line := self._program.receive())):
            if line.strip():
                self._program.keep_output(line + b"\n")
        self._is_listening = True
        return response[1] == b"=", quoted(response[2])
