"""The built-in entries where no prototype serves: at a level, or on a size such as Hex on 5.

Each chooses as its prototype does, but through the board.
"""

import itertools
import random
from collections import deque
from collections.abc import Callable
from typing import Any

from challenge._core.board.protocol import BaseBoard
from challenge._core.types import AnyMove, Move, Side
from challenge.arena._entries.entry import BuiltinEntry
from challenge.arena._errors import EntryError
from challenge.arena._referee.players.in_process import FunctionPlayer
from challenge.arena._referee.players.player import PlayerConfig

_HEX_STEPS = (0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)
_LEAST_SECONDS = 1e-6


class AnySizePlayer(FunctionPlayer):
    def __init__(self, entry: BuiltinEntry, config: PlayerConfig) -> None:
        super().__init__(self._search if entry.name == "engine" else self._guess, config)
        self._entry = entry
        self._random = random.Random(config.seed)
        self._storage = bytearray(config.storage)
        self._weights = entry.weights and entry.weights.data

    def get_ready(self) -> None:
        game = self._config.game
        try:
            if self._entry.name == "engine":
                game.check_playable(self._board)
            if self._weights:
                game.best_move(self._board, nodes=1, weights=self._weights)
        except ValueError as error:
            raise EntryError(str(error)) from None

    def _search(self, board: BaseBoard) -> AnyMove:
        entry, seconds = self._entry, None
        if entry.seconds is not None:
            rows, cols = board.shape
            own_moves_left = (rows * cols - len(board.moves)) // 2
            seconds = max((entry.seconds - self.seconds()) / max(own_moves_left, 2), _LEAST_SECONDS)
        return self._config.game.best_move(
            board,
            level=entry.level,
            nodes=entry.nodes,
            seconds=seconds,
            seed=self._config.seed,
            storage=self._storage,
            weights=self._weights,
        )

    def _guess(self, board: BaseBoard) -> AnyMove:
        moves = board.legal_moves()
        if self._entry.name == "greedy":
            worths = [_GREED[self._config.game.name](board, move) for move in moves]
            moves = list(itertools.compress(moves, map(max(worths).__eq__, worths)))
        return moves[int(self._random.random() * len(moves))]


def _discs_after(board: BaseBoard, move: AnyMove) -> int:
    after = board.copy()
    after.push(move)
    return len(after.cells(board.turn))


def _path_shortness(board: BaseBoard, move: Move) -> int:
    """Minus the empty cells that the mover then needs to join its edges: 0-1 breadth-first."""
    size, side = board.shape[0], board.turn
    edge = [(0, line) if side == Side.FIRST else (line, 0) for line in range(size)]
    queue, seen = deque((0, cell, False) for cell in edge), set()
    while queue:
        cost, cell, is_paid = queue.popleft()
        row, col = cell
        if cell in seen or not (0 <= row < size and 0 <= col < size):
            continue
        if board[cell] is None and cell != move and not is_paid:
            queue.append((cost + 1, cell, True))
        elif board[cell] != side.opponent:
            if cell[side] == size - 1:
                return -cost
            seen.add(cell)
            queue.extendleft((cost, (row + down, col + right), False) for down, right in _HEX_STEPS)
    return -size * size


def _run_length(board: BaseBoard, col: int) -> int:
    """Twice the longest run that the move makes. To block a win ranks just below winning."""
    rows, cols = board.shape
    board.push(col)
    row, _ = board._last_cell() or (0, 0)
    board.pop()

    def longest(side: Side) -> int:
        def reach(down: int, right: int) -> int:
            steps = 1
            while 0 <= (r := row + steps * down) < rows and 0 <= (c := col + steps * right) < cols:
                if board[r, c] != side:
                    break
                steps += 1
            return steps - 1

        lines = (0, 1), (1, 0), (1, 1), (1, -1)
        return max(1 + reach(down, right) + reach(-down, -right) for down, right in lines)

    connect: int = board.size[2]
    blocks = longest(board.turn.opponent) >= connect
    return max(2 * longest(board.turn), blocks * (2 * connect - 1))


# Go's prototype takes every size that its board has.
_GREED: dict[str, Callable[[BaseBoard, Any], int]] = {
    "othello": _discs_after,
    "hex": _path_shortness,
    "connect4": _run_length,
}
