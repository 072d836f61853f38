"""GTP 2's framing: a command is a line, and a response ends with an empty line."""

import inspect
import io
import re
import select
from collections.abc import Callable, Iterator, Mapping
from typing import BinaryIO

Stream = Callable[["Channel"], str | None]
"""An answer that takes its time, and sends lines meanwhile. It returns the last, if any."""
Command = Callable[..., str | Stream | None]
"""Takes the command's words as arguments, and fails by raising ValueError."""

MAX_LINE_BYTES = 1 << 16

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ufeff]")


class Channel:
    """The way to and from the controller, during one command."""

    def __init__(self, number: str, source: BinaryIO, output: BinaryIO) -> None:
        self._number, self._source, self._output = number, source, output
        self._has_begun = False

    def has_input(self, *, wait: bool = False) -> bool:
        """Whether the controller has sent more, or has hung up."""
        try:
            return bool(select.select([self._source], [], [], None if wait else 0)[0])
        except io.UnsupportedOperation:  # It is in memory, and so all there.
            return True

    def begin(self) -> None:
        """Report success now, with the response's lines to follow."""
        self._has_begun = True
        self.send(f"={self._number}")

    def send(self, line: str) -> None:
        self._output.write(f"{line}\n".encode(errors="replace"))
        self._output.flush()

    def send_aside(self, line: str) -> None:
        """A block of its own, before the response."""
        self.send(f"{line}\n")

    def finish(self, sign: str, answer: str) -> None:
        answer = re.sub(r"\n\s*\n", "\n", answer.rstrip())
        if self._has_begun:
            self.send(answer and f"{answer}\n")
        else:
            self.send(f"{sign}{self._number} {answer}\n")


def serve(commands: Mapping[str, Command], source: BinaryIO, output: BinaryIO) -> None:
    """Answer each line, until `quit` or the end of the input.

    A pipe must have no buffer, where a line that should end a stream would wait unseen.
    """
    for line, is_whole in _lines(source):
        text = line.decode(errors="surrogateescape")
        words = _CONTROL.sub("", text).partition("#")[0].split()
        if not words and (is_whole or "#" in text):
            continue
        number = words.pop(0) if words and re.fullmatch("[0-9]+", words[0]) else ""
        channel = Channel(number, source, output)
        try:
            if not (is_whole or "#" in text):
                raise ValueError(f"syntax error: a command has at most {MAX_LINE_BYTES} bytes")
            found = _run(commands, words)
            sign, answer = "=", (found(channel) if callable(found) else found) or ""
        except ValueError as error:
            sign, answer = "?", str(error)
        channel.finish(sign, answer)
        if sign == "=" and words[0].lower() == "quit":
            return


def _lines(source: BinaryIO) -> Iterator[tuple[bytes, bool]]:
    """Each line, or as much of it as the limit allows, and whether that is all."""
    while line := source.readline(MAX_LINE_BYTES):
        is_whole, rest = True, line
        while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
            is_whole, rest = False, source.readline(MAX_LINE_BYTES)
        yield line, is_whole


def _run(commands: Mapping[str, Command], words: list[str]) -> str | Stream | None:
    command = commands.get(words[0].lower()) if words else None
    if command is None:
        raise ValueError("unknown command")
    try:
        inspect.signature(command).bind(*words[1:])
    except TypeError:
        raise ValueError("syntax error: wrong number of arguments") from None
    return command(*words[1:])
