"""The controller's side of GTP 2, the Go Text Protocol: commands out, responses back."""

import os
import re

from challenge.arena._errors import Forfeit
from challenge.arena._referee.players.foreign import quoted
from challenge.arena._referee.processes.program import Program

_RESPONSE = re.compile(rb"([=?])\d*(?![=?])(.*)", re.DOTALL)
_QUIT_SECONDS = 0.2
_BANNER_LINES = 5000  # the most that may come before the first response
_BANNER_SECONDS = 3.0  # the longest that an engine may then sleep, with the command already read
_DEADLOCK_SECONDS = 0.2


class GtpClient:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._has_responded = self._is_listening = False
        self._command = ""
        self._stray: list[bytes] = []

    def ask(self, command: str) -> tuple[bool, str]:
        """Whether the engine accepted the command, and the first line of what it said."""
        accepted, line = self._exchange(command)
        return accepted, quoted(line)

    def ask_for_list(self, command: str) -> list[str] | None:
        """The words on all lines of the response. None if the engine refuses."""
        accepted, line = self._exchange(command)
        if not accepted:
            return None
        # Not every engine ends a response with an empty line, but its next response does end it.
        self._exchange("protocol_version")
        return b" ".join([line, *self._stray]).decode(errors="replace").split()

    def quit(self) -> None:
        if self._is_listening:
            self._program.send(b"quit\n")
            self._program.close(_QUIT_SECONDS)

    def _exchange(self, command: str) -> tuple[bool, bytes]:
        self._is_listening, self._command, self._stray = False, command, []
        self._program.send(os.fsencode(command) + b"\n")
        # A response's later lines, and any banner or debugging, are kept as output.
        while not (response := _RESPONSE.fullmatch(line := self._program.receive(self._check))):
            if not line.strip():
                continue
            self._program.keep_output(line + b"\n")
            if len(self._stray) < _BANNER_LINES:
                self._stray.append(line[:2000])
            elif not self._has_responded:
                raise self._not_gtp(self._stray[0])
        self._has_responded = self._is_listening = True
        return response[1] == b"=", response[2]

    def _check(self) -> None:
        """Text that is no response is a banner or debugging, unless the program stops at that."""
        program = self._program
        if program.idle_seconds < _DEADLOCK_SECONDS:
            return
        printed = self._stray[0] if self._stray else program.unfinished_line.strip()
        if not self._has_responded:
            if printed and program.idle_seconds >= _BANNER_SECONDS:
                raise self._not_gtp(printed)
            printed = printed or program.output.strip().encode()
        if printed and program.is_reading():
            raise self._not_gtp(printed)
        if (
            program.idle_seconds >= _BANNER_SECONDS
            and not self._has_responded
            and program.is_reading()
        ):
            raise Forfeit(
                f"does not speak GTP, or does not flush its output: it read `{self._command}`, "
                "and waits for more without an answer"
            )

    def _not_gtp(self, printed: bytes) -> Forfeit:
        return Forfeit(
            f"does not speak GTP: `{self._command}` got {quoted(printed)!r}, "
            "and no line that starts with = or ?"
        )
