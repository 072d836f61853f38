"""What each of NBoard's commands does."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from mmap import mmap

from challenge._core.messages import excerpt
from challenge._nboard.game import TimedGame, move_name
from challenge._nboard.protocol import Interrupted, check_interruption
from challenge._nboard.thinking import Line, Thinker

_COMMAND = re.compile(r"(set\s+\S+|\S*)\s*(.*)", re.IGNORECASE | re.DOTALL)
_DEFAULT_DEPTH, _MAX_DEPTH = 16, 36
_HINT_STEP = 2  # plies from one answer to the next
_HURRIED_DEPTH = 4  # over before a search looks for an interruption
_LEAST_SECONDS = 0.001
_SPARE_MOVES = 4  # the clock is shared between the moves left and so many more


def nodes_at(depth: int) -> int:
    """The engine counts nodes, and each ply of its search takes about twice as many."""
    return 20 << depth


class Server:
    def __init__(
        self, storage: mmap, seed: int = 0, nodes: int | None = None, seconds: float | None = None
    ) -> None:
        """`nodes` and `seconds` limit a move, beside the controller's depth and clock."""
        self._thinker = Thinker(storage, seed)
        self._most_nodes, self._most_seconds = nodes, seconds
        self._depth = _DEFAULT_DEPTH
        self._game: TimedGame | None = TimedGame()
        self._commands: dict[str, Callable[[str], Iterator[str] | None]] = {
            "nboard": lambda _: iter(["set myname challenge"]),
            "set depth": self._set_depth,
            "set game": self._set_game,
            "move": self._move,
            "go": self._go,
            "hint": self._hint,
            "analyze": self._analyze,
            "ping": lambda number: iter([f"pong {number}".strip()]),
            "learn": lambda _: iter(["learned"]),
        }

    def obey(self, line: str) -> Iterator[str]:
        """The lines of the answer. As the protocol asks, an unknown command gets none."""
        match = _COMMAND.fullmatch(line)
        assert match
        name, argument = " ".join(match[1].lower().split()), match[2]
        if re.fullmatch("[a-h][1-8]|pa", name):  # Version 1 has no word before a move.
            name, argument = "move", name
        if name in self._commands:
            yield from self._commands[name](argument) or ()

    def _set_depth(self, text: str) -> None:
        self._depth = min(_count(text, "the depth"), _MAX_DEPTH)

    def _set_game(self, text: str) -> None:
        self._game = None  # After an error, an answer for the old game would mislead.
        self._game = TimedGame.from_ggf(text)

    def _move(self, text: str) -> None:
        game, self._game = self._known_game(), None
        game.play(text)
        self._game = game

    def _go(self, _: str) -> Iterator[str]:
        game = self._game_in_play()
        board, seconds = game.board, self._most_seconds
        moves = board.legal_moves()
        if len(moves) == 1:
            yield f"=== {move_name(moves[0])}"
            return
        if board.turn in game.clocks:
            moves_left = (board.size**2 - sum(board.discs())) / 2
            share = max(game.clocks[board.turn] / (moves_left + _SPARE_MOVES), _LEAST_SECONDS)
            seconds = min(share, seconds or share)
        started, before = time.monotonic(), self._thinker.nodes
        try:
            line = self._thinker.best_line(board, self._nodes(self._depth), seconds)
        except Interrupted:
            line = self._thinker.best_line(board, nodes_at(_HURRIED_DEPTH), None)
        spent = time.monotonic() - started
        yield _search_line(line, self._thinker.nodes - before)
        yield f"nodestats {self._thinker.nodes - before} {spent:.3f}"
        yield f"=== {move_name(line.moves[0])}/{line.score:.2f}/{spent:.3f}"

    def _hint(self, text: str) -> Iterator[str]:
        board, count = self._game_in_play().board, _count(text or "1", "the number of hints")
        started, before = time.monotonic(), self._thinker.nodes
        efforts = map(self._nodes, range(self._depth, 0, -_HINT_STEP))
        yield "status thinking"
        with suppress(Interrupted):
            for nodes in sorted(set(efforts)):
                spent = time.monotonic() - started
                left = self._most_seconds and max(self._most_seconds - spent, _LEAST_SECONDS)
                lines = self._thinker.best_lines(board, count, nodes, left)
                yield from (_search_line(line, nodes) for line in lines)
                spent = time.monotonic() - started
                yield f"nodestats {self._thinker.nodes - before} {spent:.3f}"
                if all(line.is_exact for line in lines) or spent >= (self._most_seconds or inf):
                    break
                check_interruption()
        yield "status"

    def _analyze(self, _: str) -> Iterator[str]:
        """From the end backwards, so that each search finds the later ones in the table."""
        board = self._known_game().board.copy()
        yield "status analysing"
        with suppress(Interrupted):
            for made in range(len(board.moves), -1, -1):
                line = self._thinker.best_line(board, self._nodes(self._depth), self._most_seconds)
                yield f"analysis {made} {line.score:.2f}"
                check_interruption()
                if made:
                    board.pop()
        yield "status"

    def _nodes(self, depth: int) -> int:
        return min(nodes_at(depth), self._most_nodes or nodes_at(depth))

    def _known_game(self) -> TimedGame:
        if self._game is None:
            raise ValueError("the position is unknown after an error: send `set game`")
        return self._game

    def _game_in_play(self) -> TimedGame:
        if self._known_game().board.is_over():
            raise ValueError("the game is over")
        return self._known_game()


def _search_line(line: Line, nodes: int) -> str:
    depth = "100%" if line.is_exact else max((nodes // nodes_at(0)).bit_length() - 1, 1)
    return f"search {'-'.join(map(move_name, line.moves))} {line.score:.2f} 0 {depth}"


def _count(text: str, name: str) -> int:
    if not re.fullmatch("0*[1-9][0-9]{0,8}", text):
        raise ValueError(f"{name} must be a whole number from 1, not {excerpt(text)}")
    return int(text)
