"""NBoard's framing: a command is a line, and a `ping` ends the thinking about those before it."""

import os
import queue
import threading
from collections.abc import Callable, Iterator
from typing import BinaryIO

from challenge._core.binding.calls import search_check

Obey = Callable[[str], Iterator[str]]
"""Takes a command and gives the lines of its answer. It fails by raising ValueError."""

MAX_LINE_BYTES = 1 << 16
_MAX_WAITING = 1000  # lines


class Interrupted(Exception):
    """Raised by a search, when the controller no longer wants it."""


def check_interruption() -> None:
    """For a series of searches that are each too short to look for themselves."""
    if check := search_check.get():
        check()


def serve(obey: Obey, source: int, output: BinaryIO) -> None:
    """Answer each line from a file descriptor, until `quit` or the end of the input."""
    inbox = _Inbox(source)

    def send(line: str) -> None:
        output.write(f"{line}\n".encode(errors="replace"))
        output.flush()

    token = search_check.set(inbox.check)
    try:
        for line in inbox:
            try:
                for answer in obey(line):
                    send(answer)
            except ValueError as error:
                send(f"status {' '.join(str(error).split())}")
    finally:
        search_check.reset(token)


class _Inbox:
    """Reads ahead on a thread, so that a search can learn of what comes after its command."""

    def __init__(self, source: int) -> None:
        self._lines: queue.Queue[str] = queue.Queue(_MAX_WAITING)
        self._stops_read = self._stops_passed = 0
        threading.Thread(target=self._read, args=(os.dup(source),), daemon=True).start()

    def __iter__(self) -> Iterator[str]:
        while _first_word(line := self._lines.get()) != "quit":
            self._stops_passed += _first_word(line) == "ping"
            yield line

    def check(self) -> None:
        if self._stops_read > self._stops_passed:
            raise Interrupted

    def _read(self, source: int) -> None:
        # A file of its own: Python cannot exit while a thread holds the lock of sys.stdin.
        try:
            with os.fdopen(source, "rb") as file:
                is_start = True
                while data := file.readline(MAX_LINE_BYTES):
                    is_end = len(data) < MAX_LINE_BYTES or data.endswith(b"\n")
                    if is_start and is_end:
                        line = data.decode("utf-8-sig", errors="replace").strip()
                        self._stops_read += _first_word(line) in ("ping", "quit")
                        self._lines.put(line)
                    is_start = is_end
        finally:
            self._lines.put("quit")


def _first_word(line: str) -> str:
    return "".join(line.lower().split()[:1])
