"""The searches behind `go`, `hint` and `analyze`. Scores are in discs, for the side to move."""

from dataclasses import dataclass
from mmap import mmap

from challenge._core.binding import board as binding
from challenge._core.types import Move
from challenge.othello import Board


@dataclass(frozen=True)
class Line:
    moves: tuple[Move, ...]
    score: float
    is_exact: bool


class Thinker:
    def __init__(self, storage: mmap, seed: int) -> None:
        self._storage, self._seed = storage, seed
        self.nodes = 0
        """Of all its searches."""

    def best_line(self, board: Board, nodes: int | None, seconds: float | None) -> Line:
        moves = board.legal_moves()
        if not moves:
            discs = board.discs()
            return Line((), discs[board.turn] - discs[board.turn.opponent], True)
        if len(moves) == 1:  # The engine would play it without a search.
            return self.line_of(board, moves[0], nodes, seconds)
        report = binding.search(
            board, nodes=nodes, seconds=seconds, seed=self._seed, storage=self._storage
        )
        self.nodes += report.nodes
        return Line(report.line, report.value or 0.0, report.exact)

    def line_of(self, board: Board, move: Move, nodes: int | None, seconds: float | None) -> Line:
        after = board.copy()
        after.push(move)
        reply = self.best_line(after, nodes, seconds)
        return Line((move, *reply.moves), 0 - reply.score, reply.is_exact)

    def best_lines(self, board: Board, count: int, nodes: int, seconds: float | None) -> list[Line]:
        """For more than one, every move is searched, and all share the seconds."""
        moves = board.legal_moves()
        if count == 1:
            return [self.best_line(board, nodes, seconds)]
        share = seconds and seconds / len(moves)
        lines = [self.line_of(board, move, nodes, share) for move in moves]
        return sorted(lines, key=lambda line: -line.score)[:count]
