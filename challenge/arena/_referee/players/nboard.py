"""An NBoard engine during one game: the controller's side of the protocol, version 2.

Chris Welty, "NBoard Protocol", which comes with NTest as instructions/Protocol.htm.
"""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path

from challenge._core.board.notation import format_move, parse_move
from challenge._core.types import PASS, AnyMove
from challenge.arena._entries.nboard import NboardEntry
from challenge.arena._errors import Forfeit
from challenge.arena._referee.players.foreign import ForeignPlayer, quoted
from challenge.arena._referee.players.player import PlayerConfig

# The protocol lets an engine answer on standard error.
_IN_FOLDER = "/bin/sh", "-c", 'cd "$0" && exec "$@" 2>&1'
_START = "(;GM[Othello]PC[challenge]PB[black]PW[white]RE[?]TI[{}]TY[8]BO[8 {} *];)"
_SQUARES = "-" * 27 + "O*" + "-" * 6 + "*O" + "-" * 27
_PONG = re.compile(rb"pong\s+1")
_MOVE = re.compile(rb"===\s*([^\s/]*).*")
_DEFAULT_DEPTH = 12
_MOST_SECONDS = 99 * 3600
_SILENT_SECONDS = 3.0  # the longest that an engine may sleep, with the command already read
_QUIT_SECONDS = 0.2


class NboardPlayer(ForeignPlayer):
    def __init__(self, entry: NboardEntry, config: PlayerConfig) -> None:
        def filled(text: str) -> str:
            return text.replace("{seed}", str(config.seed)).replace("{size}", str(config.size))

        program = str(Path(entry.find_program()).absolute())
        arguments = map(filled, entry.command[1:])
        super().__init__(config, [*_IN_FOLDER, entry.find_folder(), program, *arguments])
        self._setup = [filled(line) for line in entry.commands]
        self._moves_known = 0
        self._own_seconds: dict[int, float] = {}  # by ply
        self._is_listening = False

    def get_ready(self) -> None:
        if self._config.size != 8:
            raise Forfeit(f"cannot play size {self._config.size}: NBoard's protocol is for size 8")
        self._send("nboard 2")
        if not any(line.split()[:2] == ["set", "depth"] for line in self._setup):
            self._send(f"set depth {_DEFAULT_DEPTH}")
        for command in self._setup:
            self._send(command)
        minutes, seconds = divmod(math.ceil(min(self._config.time_limit, _MOST_SECONDS)), 60)
        self._send(f"set game {_START.format(f'{minutes}:{seconds:02}', _SQUARES)}")
        self._ask("ping 1", _PONG, "pong 1")
        self._program.start_clock()

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove | None:
        if self._config.game.board_after(8, moves).legal_moves() == [PASS]:
            return PASS  # NBoard does not ask either.
        # An engine does not play its own move until it is told to.
        for ply in range(self._moves_known, len(moves)):
            name = "PA" if moves[ply] == PASS else format_move(moves[ply]).upper()
            time = f"//{self._own_seconds[ply]:.3f}" if ply in self._own_seconds else ""
            self._send(f"move {name}{time}")
        self._moves_known, started = len(moves), self.seconds()
        answer = quoted(self._ask("go", _MOVE, "=== and a move")[1])
        self._own_seconds[len(moves)] = max(self.seconds() - started, 0.0)
        try:
            return PASS if answer.upper() == "PA" else parse_move(answer)
        except ValueError as error:
            raise Forfeit(f"gave a malformed answer: {error}") from None

    def close(self) -> str:
        if self._is_listening:
            self._is_listening = False
            self._send("quit")
            self._program.close(_QUIT_SECONDS)
        return super().close()

    def _ask(self, command: str, answer: re.Pattern[bytes], in_words: str) -> re.Match[bytes]:
        """All that comes before the answer, such as the engine's thinking, is kept as output."""

        def check() -> None:
            if self._program.idle_seconds >= _SILENT_SECONDS and self._program.is_reading():
                raise Forfeit(
                    "does not speak NBoard's protocol, or does not flush its output: "
                    f"it read `{command}`, and waits for more without sending {in_words}"
                )

        self._is_listening = False
        self._send(command)
        while not (match := answer.fullmatch(line := self._program.receive(check).strip())):
            self._program.keep_output(line + b"\n")
        self._is_listening = True
        return match

    def _send(self, command: str) -> None:
        self._program.send(os.fsencode(command) + b"\n")
