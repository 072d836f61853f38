"""The commands that only a game of territory has: handicaps, and the count at the end."""

import itertools
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Protocol, cast

from challenge._core.board.game import Territory
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import PASS, Move, Side
from challenge._gtp.arguments import count_from, rules_from, side_from
from challenge._gtp.game_state import GameState
from challenge._gtp.protocol import Command
from challenge.records._outcome import lead_code
from challenge.records._record import SetUp, set_up

_CLEANUP_PLAYOUTS = 100


class _Server(Protocol):
    state: GameState
    rules: str | None

    def start(self, board: BaseBoard) -> None: ...
    def parse(self, word: str) -> Move: ...
    def name_of(self, move: Move) -> str: ...
    def choose(self, side: Side, *, cleanup: bool) -> Move | None: ...
    def make_move(self, side: Side, choose: Callable[[Side], Move | None]) -> str: ...


class TerritoryCommands:
    def __init__(self, server: _Server, territory: Territory) -> None:
        self.server, self.territory = server, territory
        self.commands: dict[str, Command] = {
            "fixed_handicap": self.fixed_handicap,
            "place_free_handicap": self.place_free_handicap,
            "set_free_handicap": self.set_free_handicap,
            "final_score": self.final_score,
            "final_status_list": self.final_status_list,
            # KGS and KataGo
            "kgs-rules": self.set_rules,
            "kata-set-rules": self.set_rules,
            "kgs-genmove_cleanup": lambda colour: server.make_move(
                side_from(colour), self._cleanup
            ),
            # GNU Go
            "get_komi": lambda: f"{server.state.stated_options()['komi']:g}",
            "query_boardsize": lambda: str(self.board.size),
            "list_stones": lambda colour: self._names(self.board.cells(side_from(colour))),
            "all_legal": self.all_legal,
        }

    @property
    def board(self) -> BaseBoard:
        return self.server.state.board

    def _names(self, points: Iterable[Move]) -> str:
        return " ".join(map(self.server.name_of, points))

    def set_rules(self, name: str) -> None:
        self.server.rules = rules_from(name)
        self.server.state.set_rules(self.server.rules)

    def final_score(self) -> str:
        state = self.server.state
        if state.counts_all_alive:
            return lead_code(cast("Any", self.board).score())
        if not state.counts_territory:
            return lead_code(self.territory.final_lead(self.board))
        black, white = self.territory.final_count(state.board_to_count(), True)
        return lead_code(black - white)

    def fixed_handicap(self, stones: str) -> str:
        count = count_from(stones)
        self._require_empty()
        points = self._customary(count)
        if not points:
            raise ValueError("invalid number of stones")
        return self._place(points)

    def place_free_handicap(self, stones: str) -> str:
        count, size = count_from(stones), self.board.shape[0]
        self._require_empty()
        if not 2 <= count < size * size:
            raise ValueError("invalid number of stones")
        points = next(filter(None, map(self._customary, range(min(count, 9), 1, -1))), [])
        free = set(itertools.product(range(size), range(size))) - set(points)
        # The distance to the nearest stone, with the edge as a wall that keeps stones away too.
        room = {point: min(*point, size - 1 - max(point)) ** 2 * 2 + 1 for point in sorted(free)}
        for index in range(count):
            if index == len(points):
                points.append(max(room, key=room.__getitem__))
                del room[points[-1]]
            row, col = points[index]
            room = {
                at: min(old, (at[0] - row) ** 2 + (at[1] - col) ** 2) for at, old in room.items()
            }
        return self._place(points)

    def set_free_handicap(self, *vertices: str) -> None:
        self._require_empty()
        try:
            points = [self.server.parse(vertex.lower()) for vertex in vertices]
        except ValueError:
            points = []
        if PASS in points or not 2 <= len(set(points)) == len(points) < self.board.shape[0] ** 2:
            raise ValueError("bad vertex list")
        self._place(points)

    def _customary(self, count: int) -> list[Move]:
        with suppress(ValueError):
            if count > 1:
                return list(self.territory.handicap_points(self.board.shape[0], count))
        return []

    def _require_empty(self) -> None:
        if any(map(self.board.cells, Side)):
            raise ValueError("board not empty")

    def _place(self, points: list[Move]) -> str:
        state = self.server.state
        empty = state.game.new_board(self.board.size, **state.stated_options())
        self.server.start(set_up(empty, SetUp.handicap(points)))
        self.server.state.set_rules(state.rules)
        return self._names(points)

    def final_status_list(self, status: str) -> str:
        if status.lower() not in ("alive", "dead", "seki"):
            raise ValueError("syntax error: the status must be alive, dead or seki")
        chains = dict(self.territory.chains_by_status(self.board))
        if self.server.state.counts_all_alive:
            chains |= {"alive": chains["alive"] + chains["dead"], "dead": []}
        return "\n".join(map(self._names, chains[status.lower()]))

    def _cleanup(self, side: Side) -> Move | None:
        """The engine's move, but never a pass while a dead stone of the opponent's can be taken."""
        move = self.server.choose(side, cleanup=True)
        if move != PASS:
            return move
        board = self.server.state.position_for(side)
        dead = self.territory.dead_opposing_stones(board)
        liberties = [
            (row, col)
            for row, col in board.legal_moves()
            if dead & {(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)}
        ]
        if not liberties:
            return PASS
        # With a komi that leaves it half a point ahead, only a capture of them all wins a playout.
        game = self.server.state.game
        komi = game.options_of(board)["komi"] + self.territory.final_lead(board) + side - 0.5
        close = game.new_board(board.size, komi=komi)
        close._set_up(*board._setup())

        def wins(point: Move) -> int:
            after = close.copy()
            after.push(point)
            return after.playouts(_CLEANUP_PLAYOUTS, seed=0)[side]

        return max(liberties, key=wins)

    def all_legal(self, colour: str) -> str:
        moves = self.server.state.position_for(side_from(colour)).legal_moves()
        return self._names(move for move in moves if move != PASS)
